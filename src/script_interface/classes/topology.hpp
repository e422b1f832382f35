#pragma once

#include "base/limits.hpp"
#include "script_interface/classes/bond_registry.hpp"
#include "script_interface/object/value.hpp"
#include "state/directory.hpp"

#include <span>
#include <vector>

namespace doppio::script {

/// Translates between the script's bonds and exclusions and the Directory. It works on the root
/// alone. An edit that throws may be half done, so let the Directory rehearse it first.
class Topology {
 public:
  using Ids = std::span<ParticleId const>;

  Topology(Directory& directory, BondRegistry const& registry)
      : directory_(&directory), registry_(&registry) {}

  /// `rows` has the holder and the partners of one bond in each row.
  std::vector<Bond> bonds_from(Value const& bond, Value const& rows) const;

  /// [bond, partner, ...] for each bond that the particle holds.
  Value bonds_of(ParticleId id) const;
  /// `lists` has for each of `ids` a list of [bond, partners].
  void replace_bonds(Ids ids, Value const& lists) const;

  /// `lists` has a list of partners for each of `ids`. Two of `ids` exclude each other afterwards
  /// if either names the other.
  void replace_exclusions(Ids ids, Value const& lists) const;

 private:
  Directory* directory_;
  BondRegistry const* registry_;
};

}  // namespace doppio::script
