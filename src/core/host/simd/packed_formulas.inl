// The formulas of physics/ once more, compiled for this target with a vector as their number.

namespace packed {

/// Gives a vector the manners of `double`. A comparison yields a mask, for `select`.
template <class T> struct Pack {
  Vector<T> values;

  HWY_INLINE explicit Pack(Vector<T> values) : values(values) {}
  HWY_INLINE explicit Pack(double value) : values(splat(static_cast<T>(value))) {}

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

using doppio::abs, doppio::exp, doppio::log, doppio::select, doppio::sqrt;

template <class T>
HWY_INLINE Pack<T> select(hn::Mask<Tag<T>> condition, Pack<T> if_true, Pack<T> if_false) {
  return Pack<T>(hn::IfThenElse(condition, if_true.values, if_false.values));
}
template <class T> HWY_INLINE Pack<T> abs(Pack<T> x) { return Pack<T>(hn::Abs(x.values)); }
template <class T> HWY_INLINE Pack<T> sqrt(Pack<T> x) { return Pack<T>(hn::Sqrt(x.values)); }

// Outside their domains Highway's functions return finite rubbish, which no check would catch.
HWY_INLINE Pack<double> exp(Pack<double> x) {
  using Real = Pack<double>;
  return select(x <= Real(706), Real(hn::Exp(Tag<double>(), x.values)), x * Real(HUGE_VAL));
}
HWY_INLINE Pack<double> log(Pack<double> x) {
  using Real = Pack<double>;
  return select(x > Real(0), Real(hn::Log(Tag<double>(), x.values)), Real(NAN));
}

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
