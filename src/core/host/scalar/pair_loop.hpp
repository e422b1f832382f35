#pragma once

#include "host/loops.hpp"
#include "host/single_pairs.hpp"

#include <vector>

namespace doppio::host {

/// A Verlet list of single pairs.
class ScalarPairLoop final : public PairLoop {
 public:
  double preferred_skin(double cutoff, double density) const override;
  double bytes_per_pair() const override { return PlannedList::singly; }
  std::vector<Index> spatial_order(Particles const& owned, PairMatrix const& matrix,
                                   double range) override;
  void build(Particles const& owned, Particles const& halo, PairMatrix const& matrix,
             double skin) override;
  double track(Particles const& owned) override;
  void set_forces(Particles& owned, Ghosts& halo, double farthest, Box const& box,
                  PairBath const& bath) override;
  void measure(Particles const& owned, Particles const& halo, double farthest,
               Measurement& measurement) override;

 private:
  SinglePairs pairs_{SinglePairs::Images::are_ghosts};
  std::vector<Vec3d> built_at_;
};

}  // namespace doppio::host
