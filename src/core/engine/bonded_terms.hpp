#pragma once

#include "base/fault.hpp"
#include "engine/bonded_rows.hpp"
#include "engine/measurement.hpp"
#include "state/state.hpp"

namespace doppio {

/// Some kinds of bonded term, and their plain evaluation on the host, in double.
///
/// `partners` are the members that live on other ranks. Their indices follow those of the state's
/// particles, and both must keep their order from one `build` to the next.
class BondedTerms {
 public:
  explicit BondedTerms(BondedKinds kinds) : kinds_(kinds) {}

  void build(State const& state, Particles const& partners);
  BondedRows const& rows() const { return rows_; }

  void add_forces(State& state, Particles const& partners, FaultLog& faults) const;
  /// Counts a term where its holder is.
  void measure(State const& state, Particles const& partners, Measurement& measurement,
               FaultLog& faults) const;

  /// Of an entry in the row of particle `own`.
  static Fault fault(FaultKind kind, BondedEntry const& entry, Index own, State const& state,
                     Particles const& partners);

 private:
  BondedKinds kinds_;
  BondedRows rows_;
};

}  // namespace doppio
