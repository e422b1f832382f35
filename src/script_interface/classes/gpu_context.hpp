#pragma once

#include "gpu/context.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/object/object.hpp"

#include <memory>
#include <optional>

namespace doppio::script {

/// The class `Context` of scripts.
class GpuContext final : public Object {
 public:
  explicit GpuContext(Communicator const& ranks);

  std::shared_ptr<gpu::Context> const& shared_core() const { return core_; }
  /// Throws once it is closed.
  gpu::Context& core() const;

 private:
  std::shared_ptr<gpu::Context> core_;
};

/// The id that this rank's contexts take unless they are given one. It belongs to the process,
/// because ESPResSo's scripts choose a GPU before they have a System. Empty restores the usual
/// rule.
void set_default_device(std::optional<int> id);

inline constexpr Choices<gpu::MathMode, 3> math_modes{"math_mode",
                                                      {{{"default", gpu::MathMode::automatic},
                                                        {"fp64", gpu::MathMode::fp64},
                                                        {"mixed", gpu::MathMode::mixed}}}};
Field math_mode_field();

/// Major and minor.
List capability_value(int capability);

}  // namespace doppio::script
