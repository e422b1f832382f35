#pragma once

#include "base/fault.hpp"
#include "host/simd/points.hpp"
#include "state/state.hpp"

#include <span>
#include <vector>

namespace doppio::host {

/// The two-body bonds of the owned particles, each once, grouped by potential and by which
/// members are here. The index of any other member is one among the partners from other ranks.
class BondGroups {
 public:
  struct Group {
    Index slot;
    bool holder_is_here, partner_is_here;
    std::vector<Index> holders, partners;

    IndexPairs members() const { return {holders, partners}; }
  };

  void build(State const& state, Particles const& partners);

  /// Some may be empty.
  std::span<Group const> groups() const { return groups_; }
  bool empty() const;

  /// Reports the bonds that are in no group, for want of a potential or a member.
  void report_unusable(FaultLog& faults) const {
    if (auto const& fault = unusable_.lowest()) faults.report(*fault);
  }

  static Fault fault(FaultKind kind, Group const& group, std::size_t place, State const& state,
                     Particles const& partners);

 private:
  std::vector<Group> groups_;  ///< three for each slot
  FaultLog unusable_;
};

}  // namespace doppio::host
