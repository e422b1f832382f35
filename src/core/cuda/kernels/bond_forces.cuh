#pragma once

#include "cuda/kernels/faults.cuh"
#include "cuda/kernels/geometry.cuh"
#include "cuda/kernels/row.cuh"

namespace doppio::cuda {

/// `number` counts the bonds in the Slab, which leaves out the angles and dihedrals of the row.
__device__ inline void report_bond_in_slab(DeviceState const& state, Step now, Index i, int number,
                                           bool broken) {
  Index const home = state.sorted.home[i];
  BondedEntry const* const row = state.bonds.row(home).begin();
  int place = 0;
#pragma unroll 1
  while (row[place].kind() != BondedKind::bond || number-- > 0) ++place;
  report_bond(state, now, home, place, broken);
}

template <BondForm form, class Real, bool may_shear>
__device__ __forceinline__ Vec3<Real> bond_force(DeviceState const& state, Step now, int side,
                                                 Row const& row,
                                                 Viewpoint<Real, may_shear> const& view) {
  // A bond can have any length, so it cannot trust an ambiguous Lattice.
  auto const separate = [&](Index j) {
    if (!state.layout.lattice.ambiguous) return view(j).separation;
    return converted<Real>(Viewpoint<double, may_shear>(state, side, row.own())(j).separation);
  };
  Vec3<Real> force;
  row.for_each_bond(separate, [&](Vec3<Real> const& separation, BondEnd end, int number) {
    // As `bond_value`, but with the geometry outside the switch, whose registers every step pays.
    Real const length = sqrt(norm2(separation));
    bool broken = false;
    Real push = 0;
    state.bonds.potentials[end.entry().slot()].visit([&]<class Formula>(Formula const& formula) {
      if constexpr (form == BondForm::springs
                        ? is_spring<Formula>
                        : partners_of<Formula> == 1 && !is_charged_bond<Formula>) {
        broken = !formula.holds(length);
        if (!broken) push = formula(length).force;
      }
    });
    if (length > 0) force += (push / length) * separation;
    if ((broken || (length == 0 && push != 0)) && end.entry().is_held()) {
      report_bond_in_slab(state, now, row.own(), number, broken);
    }
  });
  return force;
}

}  // namespace doppio::cuda
