#pragma once

#include "cuda/kernels/faults.cuh"
#include "cuda/kernels/geometry.cuh"
#include "cuda/kernels/row.cuh"

namespace doppio::cuda {

/// A bond at one length. If it is faulty, it has no force.
template <class Real> struct BondValue {
  Real energy = 0, force_over_r = 0;
  bool broken = false, collapsed = false;
};

template <class Real>
__device__ __forceinline__ BondValue<Real> evaluate(Bonds const& bonds, BondEnd end, Real length) {
  BondValue<Real> bond;
  bonds.potentials[end.slot()].visit([&](auto const& formula) {
    bond.broken = !formula.holds(length);
    if (bond.broken) return;
    Radial<Real> const value = formula(length);
    bond.energy = value.energy;
    bond.collapsed = length == 0 && value.force != 0;
    if (length > 0) bond.force_over_r = value.force / length;
  });
  return bond;
}

/// Both members find the fault, and the holder reports it.
__device__ inline void report_bond(DeviceState const& state, Step now, Index i, BondEnd end,
                                   int place, bool broken) {
  if (!end.is_held()) return;
  FaultKind const kind = broken ? FaultKind::broken_bond : FaultKind::collapsed_bond;
  report(*state.control, now, FaultCode::of(kind, state.lists.anchor[i].w, place));
}

template <class Real>
__device__ __forceinline__ Vec3<Real> bond_force(DeviceState const& state, Step now, int side,
                                                 Row const& row, Viewpoint<Real> const& view) {
  // A bond can have any length, so it cannot trust an ambiguous Lattice.
  auto const separate = [&](Index j) {
    if (!state.layout.lattice.ambiguous) return view(j).separation;
    return converted<Real>(Viewpoint<double>(state, side, row.own())(j).separation);
  };
  Vec3<Real> force;
  row.for_each_bond(separate, [&](Vec3<Real> const& separation, BondEnd end, int place) {
    BondValue<Real> const bond = evaluate(state.bonds, end, sqrt(norm2(separation)));
    force += bond.force_over_r * separation;
    if (bond.broken || bond.collapsed) report_bond(state, now, row.own(), end, place, bond.broken);
  });
  return force;
}

}  // namespace doppio::cuda
