#pragma once

#include "base/fault.hpp"
#include "engine/bonded_entry.hpp"
#include "state/bond_table.hpp"
#include "state/particles.hpp"

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace doppio {

/// The bonded terms of some particles as two flat arrays, with a row of entries per particle.
///
/// A row is sorted as faults are, so of the terms that a particle holds, the one with the lowest
/// place has the lowest fault. The order does not depend on the indices.
class BondedRows {
 public:
  using IndexOf = std::function<Index(ParticleId)>;
  using IdOf = std::function<ParticleId(Index)>;

  /// Row i is that of particle i. `index_of` gives `not_found` for an unknown id.
  void build(Particles const& particles, BondTable const& table, BondedKinds kinds,
             IndexOf const& index_of);

  bool empty() const { return entries_.empty(); }
  /// Where each row starts in `entries()`, and after them where the last one ends.
  std::span<Index const> row_starts() const { return row_starts_; }
  std::span<BondedEntry const> entries() const { return entries_; }
  std::span<BondedEntry const> row(Index i) const {
    return entries().subspan(row_starts_[i], row_starts_[i + 1] - row_starts_[i]);
  }

  /// The lowest of the terms held here that lack a partner or a potential. They have no entries,
  /// but every evaluation has their fault.
  std::optional<Fault> const& standing_fault() const { return standing_faults_.lowest(); }

 private:
  void add_entry(Bond const& bond, ParticleId own, BondTable const& table, IndexOf const& index_of);

  std::vector<Index> row_starts_ = {0};
  std::vector<BondedEntry> entries_;
  FaultLog standing_faults_;
};

Fault fault_of(FaultKind kind, Bond const& bond);

/// The fault of an entry in the row of particle `own`.
Fault fault_of(FaultKind kind, BondedEntry const& entry, Index own, BondTable const& table,
               BondedRows::IdOf const& id_of);

}  // namespace doppio
