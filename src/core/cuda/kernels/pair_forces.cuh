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

/// One copy of all the formulas serves every loop.
template <class Real>
__device__ __noinline__ Radial<Real> evaluate(Pairs const& pairs, PairEntry entry, Real r, Index i,
                                              Index j) {
  return pairs.radial(entry, r, pairs.properties.between(i, j));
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

/// The table of the form `few_classes`. Lanes that want different entries cost a cache line each in
/// global memory, and far less here.
template <class Real> struct SharedTable {
  struct alignas(2 * sizeof(Real)) Two {
    Real first, second;
  };
  Two strengths[Pairs::few_classes * Pairs::few_classes],
      ends[Pairs::few_classes * Pairs::few_classes];

  __device__ static SharedTable& of_block() {
    __shared__ SharedTable table;
    return table;
  }

  /// All threads of the block call this.
  __device__ void fill(Pairs const& pairs) {
    for (int k = threadIdx.x; k < pairs.classes * pairs.classes; k += blockDim.x) {
      TwelveSixForce<Real> const terms = fused<Real>(pairs).table[k];
      strengths[k] = {terms.sigma2, terms.stiffness};
      ends[k] = {terms.inner2, terms.cutoff2};
    }
    __syncthreads();
  }

  __device__ TwelveSixForce<Real> at(Pairs::Fused<Real> const& all, int k) const {
    Two const strength = strengths[k];
    Two const end =
        all.has_rule ? Two{all.uniform.inner2, all.rule.constant + all.rule.ratio * strength.first}
                     : ends[k];
    return {strength.first, strength.second, end.first, end.second};
  }
};

/// The formula is a copy, so that its parameters are loaded and converted once.
template <class Real, class Formula, class View, class Visit>
__device__ __forceinline__ void for_each_force_of(Formula const formula, Row const& row,
                                                  View const& view, Visit visit) {
  auto const range = static_cast<Real>(formula.range());
  row.for_each_neighbor(view, [&](Neighbor<Real> const& other, Index j) {
    Real const r2 = norm2(other.separation);
    if (j == row.own() || r2 >= range * range) return;
    // One inverse root in the place of a root and a division.
    Real const per_r = rsqrt(r2);
    Real const force = formula(r2 > 0 ? fmin(r2 * per_r, range) : 0).force;
    visit(force == 0 ? 0 : force * per_r, other.separation);
  });
}

// The form `linked` gets these from `linked_source`.
extern "C" {
__device__ bool pairs_are_alike();
__device__ bool has_twelve_six();
__device__ bool has_unlinked_pairs();
__device__ float force_in_float(float const* row, float r, float per_r, void const* properties,
                                int i, int j);
__device__ double force_in_double(double const* row, double r, double per_r, void const* properties,
                                  int i, int j);
}

template <class Real>
__device__ __forceinline__ Real linked_factor(Real const* row, Real r2,
                                              SortedProperties const& properties, Index i,
                                              Index j) {
  Real const per_r = rsqrt(r2);
  Real const r = r2 > 0 ? r2 * per_r : 0;
  Real force;
  if constexpr (std::is_same_v<Real, float>) {
    force = force_in_float(row, r, per_r, &properties, i, j);
  } else {
    force = force_in_double(row, r, per_r, &properties, i, j);
  }
  return force == 0 ? 0 : force * per_r;
}

/// Calls `visit(force over r, separation)` for the radial potentials that act on a particle.
template <class Real, PairForm form, class View, class Visit>
__device__ __forceinline__ void for_each_pair_force(Pairs const& pairs, Row const& row,
                                                    View const& view, Visit visit) {
  int const first_entry = view.type_class() * pairs.classes;
  Pairs::Fused<Real> const& all = fused<Real>(pairs);
  auto const twelve_six = [&](TwelveSixForce<Real> const& terms, Vec3<Real> const& separation,
                              Index j) {
    Real const r2 = norm2(separation);
    Real const factor = TwelveSix::force_over_r(terms.stiffness, terms.sigma2 * reciprocal(r2));
    bool const acts = (j != row.own()) & (r2 < terms.cutoff2) & (r2 > terms.inner2);
    if (acts) visit(factor, separation);
  };
  [[maybe_unused]] auto const in_general = [&](int k, Vec3<Real> const& separation, Index j) {
    PairEntry const entry = pairs.entries[k];
    Real const r = sqrt(norm2(separation));
    if (j != row.own() && r < Real(entry.range))
      visit(force_over_r(evaluate(pairs, entry, r, row.own(), j), r), separation);
  };

  if constexpr (form == PairForm::linked) {
    LinkedTable<Real> const& linked = all.linked;
    row.for_each_neighbor(view, [&](Neighbor<Real> const& other, Index j) {
      int const k = first_entry + other.type_class;
      auto const& rest = pairs_are_alike() ? linked.common_rest : linked.rests[k];
      if (has_unlinked_pairs() && rest.cutoff2 < 0) {
        in_general(k, other.separation, j);
        return;
      }
      if (has_twelve_six()) twelve_six(rest, other.separation, j);
      Real const* const numbers =
          pairs_are_alike() ? linked.common_row : linked.rows + k * linked.width;
      Real const r2 = norm2(other.separation);
      Real const factor = linked_factor(numbers, r2, pairs.properties, row.own(), j);
      if ((j != row.own()) & (r2 < numbers[0])) visit(factor, other.separation);
    });
  } else if constexpr (form == PairForm::one_class) {
    pairs.for_each(pairs.entries[first_entry + view.type_class()],
                   [&]<class Formula>(Formula const& formula) {
                     // An expression has other forms.
                     if constexpr (is_radial<Formula> && !std::is_same_v<Formula, ExpressionPair>)
                       for_each_force_of<Real>(formula, row, view, visit);
                   });
  } else {
    row.for_each_neighbor(view, [&](Neighbor<Real> const& other, Index j) {
      int const k = first_entry + other.type_class;
      if constexpr (form == PairForm::uniform) {
        twelve_six(all.uniform, other.separation, j);
      } else if constexpr (form == PairForm::few_classes) {
        twelve_six(SharedTable<Real>::of_block().at(all, k), other.separation, j);
      } else if (form == PairForm::twelve_six ||
                 (all.table != nullptr && all.table[k].cutoff2 >= 0)) {
        twelve_six(all.table[k], other.separation, j);
      } else {
        in_general(k, other.separation, j);
      }
    });
  }
}

}  // namespace doppio::cuda
