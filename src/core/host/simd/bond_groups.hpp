#pragma once

#include "base/fault.hpp"
#include "state/state.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace doppio::host {

/// The bonds of the owned particles as pairs of indices, grouped by potential. A bond between two
/// owned particles occurs once.
class BondGroups {
 public:
  /// Which member of a bond, if any, is on another rank.
  enum class Remote : std::uint8_t { none, partner, holder };

  struct Ends {
    Index own;    ///< the holder, unless that is remote
    Index other;  ///< among the partners if it is remote, else among the owned particles
  };
  struct Group {
    Index slot;
    Remote remote;
    std::vector<Ends> bonds;
  };

  void build(State const& state, Particles const& partners);

  /// Some may be empty.
  std::span<Group const> groups() const { return groups_; }

  /// Reports the bonds that are in no group, for want of a potential or a member.
  void report_unusable(FaultLog& faults) const {
    if (auto const& fault = unusable_.lowest()) faults.report(*fault);
  }

  static Fault fault(FaultKind kind, Group const& group, Ends ends, State const& state,
                     Particles const& partners);

 private:
  static constexpr int groups_per_slot = 3;

  void add(Index slot, Remote remote, Ends ends) {
    groups_[slot * groups_per_slot + static_cast<int>(remote)].bonds.push_back(ends);
  }

  std::vector<Group> groups_;
  FaultLog unusable_;
};

}  // namespace doppio::host
