// The formulas of physics/ once more, compiled for this target with a vector as their number.

namespace packed {

/// Gives a vector the manners of `double`. A comparison yields a mask, for `select`.
template <class T> struct Pack {
  using Lane = T;

  Vector<T> values;

  HWY_INLINE explicit Pack(Vector<T> values) : values(values) {}
  HWY_INLINE explicit Pack(double value) : values(splat(static_cast<T>(value))) {}

  static HWY_INLINE Pack load_from(T const* from) { return Pack(load(from)); }
  HWY_INLINE void store_to(T* to) const { store(values, to); }

  HWY_INLINE Pack operator-() const { return Pack(hn::Neg(values)); }
  HWY_INLINE Pack operator+(Pack other) const { return Pack(values + other.values); }
  HWY_INLINE Pack operator-(Pack other) const { return Pack(values - other.values); }
  HWY_INLINE Pack operator*(Pack other) const { return Pack(values * other.values); }
  HWY_INLINE Pack operator/(Pack other) const { return Pack(values / other.values); }

  HWY_INLINE auto operator==(Pack other) const { return values == other.values; }
  HWY_INLINE auto operator!=(Pack other) const { return hn::Not(values == other.values); }
  HWY_INLINE auto operator<(Pack other) const { return values < other.values; }
  HWY_INLINE auto operator<=(Pack other) const { return values <= other.values; }
  HWY_INLINE auto operator>(Pack other) const { return values > other.values; }
  HWY_INLINE auto operator>=(Pack other) const { return values >= other.values; }
};

using doppio::abs, doppio::cos, doppio::exp, doppio::interpolate, doppio::log, doppio::select,
    doppio::sin, doppio::sqrt;

template <class T>
HWY_INLINE Pack<T> select(hn::Mask<Tag<T>> condition, Pack<T> if_true, Pack<T> if_false) {
  return Pack<T>(hn::IfThenElse(condition, if_true.values, if_false.values));
}
template <class T> HWY_INLINE Pack<T> abs(Pack<T> x) { return Pack<T>(hn::Abs(x.values)); }
template <class T> HWY_INLINE Pack<T> sqrt(Pack<T> x) { return Pack<T>(hn::Sqrt(x.values)); }

template <class T> HWY_INLINE Pack<T> sin(Pack<T> x) {
  return Pack<T>(hn::Sin(Tag<T>(), x.values));
}
template <class T> HWY_INLINE Pack<T> cos(Pack<T> x) {
  return Pack<T>(hn::Cos(Tag<T>(), x.values));
}

/// One load brings both samples of a lane, which beats two gathers.
HWY_INLINE Pack<double> interpolate(Samples const& samples, Pack<double> x) {
  Tag<double> const d;
  hn::Rebind<std::int32_t, Tag<double>> const narrow;
  auto const last = splat(static_cast<double>(samples.size - 1));
  auto const place = hn::Min(hn::IfThenElseZero(x.values > hn::Zero(d), x.values), last);
  auto const below = hn::Min(hn::Floor(place), last - splat(1.0));
  std::array<std::int32_t, lanes<double>> indices{};
  hn::StoreU(hn::DemoteTo(narrow, below), narrow, indices.data());
  auto const even =
      load_blocks(d, [&](int k) DOPPIO_INLINED { return samples.data + indices[2 * k]; });
  auto const odd =
      load_blocks(d, [&](int k) DOPPIO_INLINED { return samples.data + indices[2 * k + 1]; });
  auto const first = hn::InterleaveLower(d, even, odd);
  return Pack<double>(hn::MulAdd(place - below, hn::InterleaveUpper(d, even, odd) - first, first));
}

HWY_INLINE Pack<float> interpolate(Samples const& samples, Pack<float> x) {
  hn::Half<Tag<float>> const half;
  auto const in_double = [&](auto narrow) DOPPIO_INLINED {
    return hn::DemoteTo(
        half, interpolate(samples, Pack<double>(hn::PromoteTo(Tag<double>(), narrow))).values);
  };
  return Pack<float>(hn::Combine(Tag<float>(), in_double(hn::UpperHalf(half, x.values)),
                                 in_double(hn::LowerHalf(x.values))));
}

#include "host/simd/packed_twin.inl"

#include "host/simd/elementary.inl"
#include "physics/formulas.inl"

/// Calls `visit` with this target's twin of the formula in a PairPotential or a BondPotential.
/// `Twins` is the variant of the same registry from here.
template <class Twins, std::size_t kind = 0, class Potential, class Visit>
HWY_INLINE void visit_twin(Potential const& potential, Visit const& visit) {
  if constexpr (kind < std::variant_size_v<Twins>) {
    if (auto const* formula = std::get_if<kind>(&potential)) {
      visit(std::bit_cast<std::variant_alternative_t<kind, Twins>>(*formula));
    } else {
      visit_twin<Twins, kind + 1>(potential, visit);
    }
  }
}

using PairPotential = PairPotentials<std::variant>;
using BondPotential = BondPotentials<std::variant>;

}  // namespace packed
