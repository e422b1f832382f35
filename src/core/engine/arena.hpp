#pragma once

#include "physics/any_of.hpp"
#include "physics/samples.hpp"
#include "state/kept.hpp"

#include <cstddef>
#include <span>
#include <variant>
#include <vector>

namespace doppio {

/// Holds tables where an engine can read them, so that one description serves host and device.
class Arena {
 public:
  virtual ~Arena() = default;

  /// Forgets all that it holds.
  virtual void clear() = 0;

  template <class T> T const* keep(std::vector<T> const& values) {
    return static_cast<T const*>(keep_bytes(std::as_bytes(std::span(values))));
  }

  /// The formula, with samples that can be read there.
  template <class... Kinds> AnyOf<Kinds...> placed(std::variant<Kinds...> formula) {
    for_each_samples(formula, [&](Samples& samples) { samples.data = reach(samples); });
    return AnyOf<Kinds...>(formula);
  }

 protected:
  virtual void const* keep_bytes(std::span<std::byte const> bytes) = 0;
  virtual double const* reach(Samples const& samples) = 0;
};

/// Leaves samples with their owners.
class HostArena final : public Arena {
 public:
  void clear() override { blocks_.clear(); }

 private:
  void const* keep_bytes(std::span<std::byte const> bytes) override {
    return blocks_.emplace_back(bytes.begin(), bytes.end()).data();
  }
  double const* reach(Samples const& samples) override { return samples.data; }

  std::vector<std::vector<std::byte>> blocks_;
};

}  // namespace doppio
