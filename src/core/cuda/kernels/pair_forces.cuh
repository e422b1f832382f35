#pragma once

#include "cuda/kernels/geometry.cuh"
#include "cuda/kernels/row.cuh"

#include <type_traits>

namespace doppio::cuda {

/// One instruction, good to 1 ulp.
__device__ inline float reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
__device__ inline double reciprocal(double x) { return __drcp_rn(x); }

/// The sum of an entry's potentials at distance r.
template <class Real>
__device__ Radial<Real> evaluate(Pairs const& pairs, PairEntry const& entry, Real r) {
  Radial<Real> sum{0, 0};
#pragma unroll 1
  for (int k = entry.first; k < entry.first + entry.count; ++k) {
    pairs.potentials[k].visit([&](auto const& formula) {
      if (r >= Real(formula.range())) return;
      Radial<Real> const value = formula(r);
      sum.energy += value.energy;
      sum.force += value.force;
    });
  }
  return sum;
}

template <class Real> __device__ Real force_over_r(Radial<Real> const& value, Real r) {
  return value.force == 0 ? 0 : value.force / r;
}

template <class Real> __device__ Pairs::Fused<Real> const& fused(Pairs const& pairs) {
  if constexpr (std::is_same_v<Real, float>) {
    return pairs.in_float;
  } else {
    return pairs.in_double;
  }
}

template <class Real, PairForm form>
__device__ __forceinline__ Vec3<Real> pair_force(Pairs const& pairs, Row const& row,
                                                 Viewpoint<Real> const& view) {
  int const first_entry = view.type_class() * pairs.classes;
  Vec3<Real> force;
  row.for_each_neighbor(view, [&](Neighbor<Real> const& other, Index j) {
    Real const r2 = norm2(other.separation);
    if constexpr (form == PairForm::general) {
      PairEntry const entry = pairs.entries[first_entry + other.type_class];
      Real const r = sqrt(r2);
      if (j == row.own() || r >= Real(entry.range)) return;
      force += force_over_r(evaluate(pairs, entry, r), r) * other.separation;
    } else {
      TwelveSixForce<Real> const terms =
          form == PairForm::uniform ? fused<Real>(pairs).uniform
                                    : fused<Real>(pairs).table[first_entry + other.type_class];
      Real const factor = TwelveSix::force_over_r(terms.stiffness, terms.sigma2 * reciprocal(r2));
      bool const acts = (j != row.own()) & (r2 < terms.cutoff2) & (r2 > terms.inner2);
      if (acts) force += factor * other.separation;
    }
  });
  return force;
}

}  // namespace doppio::cuda
