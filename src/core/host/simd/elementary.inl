// The exponential and the logarithm of a Pack or a Twin, good to a few roundings. Highway's take
// three times as long, which would be most of the time of the potentials that use them, and return
// finite rubbish outside their domains, which no check would catch.

template <class T> struct FloatBits {
  using Bits = hwy::MakeUnsigned<T>;
  static constexpr int mantissa = std::numeric_limits<T>::digits - 1;
  static constexpr auto one = std::bit_cast<Bits>(T{1});
  /// Adding this rounds to a whole number, which lands in the low bits.
  static constexpr T rounder = static_cast<T>(Bits{3} << (mantissa - 1));

  static HWY_INLINE Vector<Bits> of(Pack<T> x) { return hn::BitCast(Tag<Bits>(), x.values); }
  static HWY_INLINE Pack<T> as_real(Vector<Bits> bits) {
    return Pack<T>(hn::BitCast(Tag<T>(), bits));
  }
};

/// x 2^n, where `rounded` is n plus the rounder.
template <class T> HWY_INLINE Pack<T> doubled(Pack<T> x, Pack<T> rounded) {
  using Layout = FloatBits<T>;
  return Layout::as_real(Layout::of(x) + hn::ShiftLeft<Layout::mantissa>(Layout::of(rounded)));
}
template <class Half>
HWY_INLINE Twin<Half> doubled(Twin<Half> const& x, Twin<Half> const& rounded) {
  return {doubled(x.low, rounded.low), doubled(x.high, rounded.high)};
}

/// The rounder less the whole number that is nearest to the binary logarithm of x.
template <class T> HWY_INLINE Pack<T> halvings(Pack<T> x) {
  using Layout = FloatBits<T>;
  using Bits = typename Layout::Bits;
  constexpr Bits nudge = Layout::one - std::bit_cast<Bits>(std::numbers::sqrt2_v<T> / 2);
  constexpr Bits start = std::bit_cast<Bits>(Layout::rounder) + (Layout::one >> Layout::mantissa);
  return Layout::as_real(splat(start) -
                         hn::ShiftRight<Layout::mantissa>(Layout::of(x) + splat(nudge)));
}
template <class Half> HWY_INLINE Twin<Half> halvings(Twin<Half> const& x) {
  return {halvings(x.low), halvings(x.high)};
}

constexpr double inverse_factorial(int k) { return k == 0 ? 1 : inverse_factorial(k - 1) / k; }
constexpr double two_over_odd(int k) { return 2.0 / (2 * k + 1); }

/// The sum of coefficient(k) x^(k - first) for k from `first` to `last`.
template <double (*coefficient)(int), int last, int first = 0, class Real>
HWY_INLINE Real polynomial(Real const& x) {
  constexpr double own = coefficient(first);
  if constexpr (first == last) {
    return Real(own);
  } else {
    return polynomial<coefficient, last, first + 1>(x) * x + Real(own);
  }
}

/// Below the least normal number it gives about that number.
template <class Real, class T = typename Real::Lane> HWY_INLINE Real exp(Real const& x) {
  constexpr double limit = sizeof(T) == 8 ? 708 : 86;
  // The product of the first part with an exponent is exact.
  constexpr double ln2_high = 0.693145751953125;
  constexpr double ln2_low = 1.4286068203094172321e-6;
  Real const rounder(FloatBits<T>::rounder);
  Real const within = select(x < Real(-limit), Real(-limit), x);
  Real const rounded = within * Real(std::numbers::log2e) + rounder;
  Real const doublings = rounded - rounder;
  Real const rest = within - doublings * Real(ln2_high) - doublings * Real(ln2_low);
  return select(x <= Real(limit),
                doubled(polynomial<inverse_factorial, sizeof(T) == 8 ? 12 : 6>(rest), rounded),
                Real(HUGE_VAL));
}

/// NaN unless x is positive and finite.
template <class Real, class T = typename Real::Lane> HWY_INLINE Real log(Real const& x) {
  Real const rounded = halvings(x);
  Real const near_one = doubled(x, rounded);
  Real const s = (near_one - Real(1)) / (near_one + Real(1));
  Real const whole = (Real(FloatBits<T>::rounder) - rounded) * Real(std::numbers::ln2) + (x - x);
  return select(x > Real(0), s * polynomial<two_over_odd, sizeof(T) == 8 ? 9 : 4>(s * s) + whole,
                Real(NAN));
}
