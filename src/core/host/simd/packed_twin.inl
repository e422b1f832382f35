/// Of a Twin.
template <class Half> struct TwinMask {
  Half low, high;
};

/// Two numbers that go through the same operations.
template <class Half> struct Twin {
  using Lane = typename Half::Lane;

  Half low, high;

  HWY_INLINE Twin(Half low, Half high) : low(low), high(high) {}
  HWY_INLINE explicit Twin(double value) : low(value), high(low) {}

  template <class T> static HWY_INLINE Twin load_from(T const* from) {
    return {Half::load_from(from), Half::load_from(from + sizeof(Half) / sizeof(T))};
  }
  template <class T> HWY_INLINE void store_to(T* to) const {
    low.store_to(to);
    high.store_to(to + sizeof(Half) / sizeof(T));
  }

  HWY_INLINE Twin operator-() const { return {-low, -high}; }
  HWY_INLINE Twin operator+(Twin const& other) const {
    return {low + other.low, high + other.high};
  }
  HWY_INLINE Twin operator-(Twin const& other) const {
    return {low - other.low, high - other.high};
  }
  HWY_INLINE Twin operator*(Twin const& other) const {
    return {low * other.low, high * other.high};
  }
  HWY_INLINE Twin operator/(Twin const& other) const {
    return {low / other.low, high / other.high};
  }

  HWY_INLINE auto operator==(Twin const& other) const {
    return TwinMask<decltype(low < other.low)>{low == other.low, high == other.high};
  }
  HWY_INLINE auto operator<(Twin const& other) const {
    return TwinMask<decltype(low < other.low)>{low < other.low, high < other.high};
  }
  HWY_INLINE auto operator<=(Twin const& other) const {
    return TwinMask<decltype(low < other.low)>{low <= other.low, high <= other.high};
  }
  HWY_INLINE auto operator>(Twin const& other) const { return other < *this; }
  HWY_INLINE auto operator>=(Twin const& other) const { return other <= *this; }
};

template <class Mask, class Half>
HWY_INLINE Twin<Half> select(TwinMask<Mask> const& condition, Twin<Half> const& if_true,
                             Twin<Half> const& if_false) {
  return {select(condition.low, if_true.low, if_false.low),
          select(condition.high, if_true.high, if_false.high)};
}
template <class Half> HWY_INLINE Twin<Half> abs(Twin<Half> const& x) {
  return {abs(x.low), abs(x.high)};
}
template <class Half> HWY_INLINE Twin<Half> sqrt(Twin<Half> const& x) {
  return {sqrt(x.low), sqrt(x.high)};
}
template <class Half> HWY_INLINE Twin<Half> sin(Twin<Half> const& x) {
  return {sin(x.low), sin(x.high)};
}
template <class Half> HWY_INLINE Twin<Half> cos(Twin<Half> const& x) {
  return {cos(x.low), cos(x.high)};
}
template <class Half>
HWY_INLINE Twin<Half> interpolate(Samples const& samples, Twin<Half> const& x) {
  return {interpolate(samples, x.low), interpolate(samples, x.high)};
}
