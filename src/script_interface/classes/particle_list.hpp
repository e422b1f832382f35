#pragma once

#include "script_interface/classes/particle_ids.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/classes/topology.hpp"

#include <span>
#include <vector>

namespace doppio::script {

/// `system.part`. Handles and slices are no objects of their own: they pass their ids to this.
class ParticleList final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  /// The fields of `add` and `update`: the ids, the columns, the bonds and the exclusions.
  static std::vector<Field> edit_fields(Field ids);

  /// The `prepare` functions run on the root, and throw unless the edit will succeed.
  void prepare_add(List& arguments) const;
  Value add(List const& arguments) const;
  void prepare_update(List const& arguments) const;
  void update(List const& arguments) const;

  // On the root only.
  Directory& directory() const { return simulation().directory(); }
  Topology topology() const { return {directory(), system().bonds}; }

 private:
  Value next_ids(Shape const& positions) const;
  void replace_links(ParticleIds const& ids, List const& arguments) const;
};

}  // namespace doppio::script
