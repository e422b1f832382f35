#include "cuda/kernels/exact_sums.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/pair_forces.cuh"
#include "cuda/kernels/terms.cuh"

namespace doppio::cuda {
namespace {

/// Adds up a thread's consecutive contributions to one term, to spare the shared sums.
class Tally {
 public:
  __device__ Tally(Quantity quantity, ExactSums::View const& sums)
      : quantity_(quantity), sums_(sums) {}

  /// As `Measurement::add`.
  __device__ void add(std::size_t term, double energy, double factor, Vec3d const& d) {
    add(term, energy, [&](int row, int column) { return factor * d[row] * d[column]; });
  }

  /// `virial(row, column)` is symmetric.
  template <class Virial> __device__ void add(std::size_t term, double energy, Virial virial) {
    if (term != term_) flush();
    term_ = term;
    energy_ += energy;
    diagonal_ += Vec3d{virial(0, 0), virial(1, 1), virial(2, 2)};
    off_diagonal_ += Vec3d{virial(1, 2), virial(2, 0), virial(0, 1)};
  }

  __device__ void flush() {
    if (quantity_ == Quantity::energy) {
      offer(sums_, term_, energy_);
    } else {
#pragma unroll
      for (int axis = 0; axis < 3; ++axis) {
        offer(sums_, MeasuredTerms::virial_sums * term_ + axis, diagonal_[axis]);
        offer(sums_, MeasuredTerms::virial_sums * term_ + 3 + axis, off_diagonal_[axis]);
      }
    }
    energy_ = 0;
    diagonal_ = off_diagonal_ = {};
  }

 private:
  Quantity quantity_;
  ExactSums::View const& sums_;
  std::size_t term_ = 0;
  double energy_ = 0;
  Vec3d diagonal_, off_diagonal_;
};

/// A pair counts where its lower id is, which all ranks agree on.
__device__ void measure_pairs(DeviceState const& state, MeasuredTerms const& terms, Row const& row,
                              Viewpoint<double> const& view, Tally& tally) {
  auto const molecule = [&](Index i) {
    return state.columns.molecule ? state.columns.molecule(state.sorted.home[i]) : 0;
  };
  unsigned const own_id = state.lists.anchor[row.own()].w;
  int const own_molecule = molecule(row.own());
  row.for_each_neighbor(view, [&](Neighbor<double> const& other, Index j) {
    if (state.lists.anchor[j].w <= own_id) return;
    Pairs const& pairs = state.pairs;
    PairEntry const entry = pairs.between(view.type_class(), other.type_class);
    double const r = sqrt(norm2(other.separation));
    if (r >= entry.range) return;
    Radial<double> const value = evaluate(pairs, entry, r, row.own(), j);
    std::size_t const offset =
        Measurement::pair_offset(view.type_class(), other.type_class, molecule(j) == own_molecule);
    tally.add(terms.first_pair + offset, value.energy, force_over_r(value, r), other.separation);
  });
}

/// A bonded term counts where its holder is.
__device__ void measure_terms(DeviceState const& state, Step now, int side, Index i,
                              MeasuredTerms const& terms, Tally& tally) {
  auto const wanted = [&](BondedEntry const& entry) {
    return entry.is_held() && state.bonds.on_device.contains(entry.kind());
  };
  for_each_term<1, Bond::most_partners>(
      state, now, side, i, terms.quantity == Quantity::virial, wanted,
      [&](BondedEntry const& entry, auto const& term) {
        tally.add(terms.first_bond + entry.slot(), term.energy,
                  [&](int row, int column) { return term.virial(row, column); });
      });
  if (!state.charges.has_bonds) return;
  for_each_charged_bond(
      state, side, i, [&](BondedEntry const& entry, Vec3d const& d, double energy, double factor) {
        if (entry.is_held()) tally.add(terms.first_bond + entry.slot(), energy, factor, d);
      });
}

__global__ __launch_bounds__(block_size) void measure(
    __grid_constant__ DeviceState const state, Step now, MeasuredTerms terms,
    __grid_constant__ ExactSums::View const sums) {
  wait_for_previous_kernel();
  if (thread_index() >= state.size || !state.domain.includes(Share::all, thread_index())) return;
  Index const i = thread_index();
  int const side = state.control->side(now);
  Row const row(state.lists, i);
  Viewpoint<double> const view(state, side, i);
  Tally tally(terms.quantity, sums);

  Vec3d const velocity = state.sorted.velocity[side].vector(i);
  double const mass = state.columns.mass.value_or(state.sorted.home[i], 1);
  bool const is_site =
      (state.columns.propagation.value_or(state.sorted.home[i], 0) & propagation::site) != 0;
  if (!is_site) tally.add(Measurement::kinetic_term, 0.5 * mass * norm2(velocity), mass, velocity);
  measure_pairs(state, terms, row, view, tally);
  measure_terms(state, now, side, i, terms, tally);
  tally.flush();
}

}  // namespace

void launch_measure(Launcher const& launcher, DeviceState const& state, Step now,
                    MeasuredTerms const& terms, ExactSums::View const& sums) {
  launch(launcher, {blocks_for(state.size)}, measure, state, now, terms, sums);
}

}  // namespace doppio::cuda
