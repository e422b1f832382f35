#pragma once

#include "cuda/device_arena.hpp"
#include "cuda/device_state.hpp"
#include "cuda/linked_pairs.hpp"
#include "cuda/roster.hpp"
#include "engine/engine.hpp"
#include "engine/pair_matrix.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

#include <optional>
#include <span>
#include <vector>

namespace doppio::cuda {

/// The pair potentials on the device, in the simplest form that serves the types that are present.
class PairTables {
 public:
  explicit PairTables(gpu::Context& context) : arena_(context.stream()), linked_(context) {}

  /// Does nothing unless the potentials, the fluxes, the types or the precision have changed.
  void update(State const& state, Roster const& roster, Precision precision,
              gpu::Stream const& stream);

  Pairs const& view() const { return view_; }
  PairMatrix const& matrix() const { return matrix_; }
  /// Between the types that are present; zero if no potential acts there.
  double shortest_range() const { return shortest_range_; }
  double longest_range() const { return longest_range_; }
  /// The longest that no giant has a part in.
  double usual_range() const { return usual_range_; }
  bool has_friction() const { return has_friction_; }
  bool has_ellipsoids() const { return has_ellipsoids_; }

 private:
  void list_giants(Particles const& known, std::vector<bool> const& is_giant,
                   gpu::Stream const& stream);
  void find_ranges(std::span<int const> present, std::vector<bool> const& is_giant,
                   gpu::Stream const& stream);
  template <class Real>
  void choose_form(std::span<int const> present, Pairs::Fused<Real>& fused,
                   gpu::Buffer<TwelveSixForce<Real>>& table, gpu::Stream const& stream);

  std::optional<Revision> potentials_at_, types_at_;
  PairMatrix matrix_;
  double shortest_range_ = 0, longest_range_ = 0, usual_range_ = 0;
  bool has_friction_ = false, has_ellipsoids_ = false;
  Precision precision_ = Precision::fp64;
  Pairs view_{};

  DeviceArena arena_;
  LinkedPairs linked_;
  gpu::Buffer<float> range_of_class_;
  gpu::Buffer<char> is_giant_;
  gpu::Buffer<Index> giants_;
  gpu::Buffer<TwelveSixForce<float>> float_table_;
  gpu::Buffer<TwelveSixForce<double>> double_table_;
};

}  // namespace doppio::cuda
