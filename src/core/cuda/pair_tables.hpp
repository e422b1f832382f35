#pragma once

#include "cuda/device_state.hpp"
#include "engine/engine.hpp"
#include "engine/pair_matrix.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

#include <optional>
#include <span>

namespace doppio::cuda {

/// The pair potentials on the device, in the simplest form that serves the types that are present.
class PairTables {
 public:
  /// Does nothing unless the potentials or the types have changed.
  void update(Tracked<PairTable> const& table, Particles const& everyone, Precision precision,
              gpu::Stream const& stream);

  Pairs const& view() const { return view_; }
  PairMatrix const& matrix() const { return matrix_; }
  /// Between the types that are present; zero if no potential acts there.
  double shortest_range() const { return shortest_range_; }
  double longest_range() const { return longest_range_; }

 private:
  void upload_potentials(gpu::Stream const& stream);
  void find_ranges(std::span<int const> present, gpu::Stream const& stream);
  template <class Real>
  void choose_form(std::span<int const> present, Pairs::Fused<Real>& fused,
                   gpu::Buffer<TwelveSixForce<Real>>& table, gpu::Stream const& stream);

  std::optional<Revision> potentials_at_, types_at_;
  PairMatrix matrix_;
  double shortest_range_ = 0, longest_range_ = 0;
  Pairs view_{};

  gpu::Buffer<int> class_of_type_;
  gpu::Buffer<float> range_of_class_;
  gpu::Buffer<PairEntry> entries_;
  gpu::Buffer<AnyPairPotential> potentials_;
  gpu::Buffer<TwelveSixForce<float>> float_table_;
  gpu::Buffer<TwelveSixForce<double>> double_table_;
};

}  // namespace doppio::cuda
