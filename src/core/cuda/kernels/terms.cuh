#pragma once

#include "cuda/kernels/faults.cuh"
#include "cuda/kernels/geometry.cuh"

namespace doppio::cuda {

/// Calls `visit(entry, term)` for the terms of sorted particle i that `wanted(entry)` picks and
/// that hold, in double. Only formulas with `fewest` to `most` partners are compiled in. A
/// collapsed term is a fault only for those who need its force.
template <int fewest, int most, class Wanted, class Visit>
__device__ __forceinline__ void for_each_term(DeviceState const& state, Step now, int side, Index i,
                                              bool needs_force, Wanted wanted, Visit visit) {
  Index const home = state.sorted.home[i];
  auto const position = [&](Index member) {
    return state.sorted.position[side].vector(state.sort.sorted_index[member]);
  };
  auto const arm = [&](Index from, Index to) {
    return separation(state, position(to), position(from));
  };
  int place = -1;
  for (BondedEntry const entry : state.bonds.row(home)) {
    ++place;
    if (!wanted(entry)) continue;
    state.bonds.potentials[entry.slot()].visit([&]<class Formula>(Formula const& formula) {
      if constexpr (partners_of<Formula> >= fewest && partners_of<Formula> <= most) {
        auto const term = evaluate_term(entry, home, formula, arm);
        if (!term.broken && !(term.collapsed && needs_force)) {
          visit(entry, term);
        } else if (entry.is_held()) {
          report_bond(state, now, home, place, term.broken);
        }
      }
    });
  }
}

/// Calls `visit(entry, separation, energy, force over distance)` for the bonds of sorted particle i
/// that act through `charged_bond`.
template <class Visit>
__device__ __forceinline__ void for_each_charged_bond(DeviceState const& state, int side, Index i,
                                                      Visit visit) {
  Index const home = state.sorted.home[i];
  auto const position = state.sorted.position[side];
  for (BondedEntry const entry : state.bonds.row(home)) {
    state.bonds.potentials[entry.slot()].visit([&]<class Formula>(Formula const& formula) {
      if constexpr (is_charged_bond<Formula>) {
        Index const other = entry.others[0];
        Vec3d const d =
            separation(state, position.vector(i), position.vector(state.sort.sorted_index[other]));
        double const charges =
            state.columns.charge.value_or(home, 0) * state.columns.charge.value_or(other, 0);
        Radial<double> const value = charged_bond(formula, charges, state.charges.pair, norm(d));
        visit(entry, d, value.energy, value.force / norm(d));
      }
    });
  }
}

}  // namespace doppio::cuda
