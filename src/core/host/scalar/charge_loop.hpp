#pragma once

#include "host/charge_loop.hpp"

#include <vector>

namespace doppio::host {

/// A Verlet list of single pairs, and the exact formula.
class ScalarChargeLoop final : public ChargeLoop {
 public:
  double bytes_per_pair() const override { return PlannedList::singly; }
  std::vector<Index> spatial_order(Particles const& owned, double cutoff, double skin) override;
  void build(Particles const& owned, Particles const& halo, double cutoff, double skin) override;
  double track(Particles const& owned) override;
  void set_forces(Particles& owned, Ghosts& halo, double farthest,
                  CoulombPair const& pair) override;
  void for_each_pair(Particles const& halo, double farthest, double cutoff,
                     PairVisitor const& visit) override;

 private:
  std::vector<Index> first_, second_;
  std::vector<Vec3d> built_at_;
};

}  // namespace doppio::host
