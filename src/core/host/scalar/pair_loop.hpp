#pragma once

#include "host/loops.hpp"

#include <utility>
#include <vector>

namespace doppio::host {

/// A Verlet list of single pairs.
class ScalarPairLoop final : public PairLoop {
 public:
  double preferred_skin(double cutoff, double density) const override;
  std::vector<Index> spatial_order(Particles const& owned, PairMatrix const& matrix,
                                   double range) override;
  void build(Particles const& owned, Particles const& halo, PairMatrix const& matrix,
             double skin) override;
  double track(Particles const& owned) override;
  void set_forces(Particles& owned, Ghosts& halo, double farthest) override;
  void measure(Particles const& owned, Particles const& halo, double farthest,
               Measurement& measurement) override;

 private:
  /// Calls `visit(i, j, r_i - r_j, energy, force / r)` for each pair within range.
  template <class Visit>
  void for_each_pair(Particles const& owned, Particles const& halo, Visit visit) const;

  // Ghosts are numbered after the owned particles.
  PairMatrix const* matrix_ = nullptr;
  std::vector<Vec3d> built_at_;
  std::vector<int> classes_;
  std::vector<std::pair<Index, Index>> pairs_;
};

}  // namespace doppio::host
