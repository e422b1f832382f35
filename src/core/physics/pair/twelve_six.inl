/// U = 4 eps (x^6 - x^3) + shift with x = sigma^2 / r^2, for inner2 < r^2 < cutoff2.
///
/// The common core of Lennard-Jones and WCA. It needs no square root, and the engines fuse it into
/// their pair loops. A potential offers it through `twelve_six()` where `is_twelve_six()`. Working
/// in x keeps the powers within the range of float in any system of units.
struct TwelveSix {
  static constexpr double minimum_per_sigma = 1.122462048309372981;  // 2^(1/6)

  double epsilon = 0, sigma2 = 1, shift = 0;
  double inner2 = -1, cutoff2 = 0;

  DOPPIO_FORMULA double stiffness() const { return 48 * epsilon / sigma2; }

  /// Without the shift.
  template <class Real> DOPPIO_FORMULA static Real energy(Real epsilon, Real x) {
    Real const x3 = x * x * x;
    return Real(4) * epsilon * x3 * (x3 - Real(1));
  }

  template <class Real> DOPPIO_FORMULA static Real force_over_r(Real stiffness, Real x) {
    Real const x2 = x * x;
    return (x2 * x2) * (stiffness * (x2 * x - Real(0.5)));
  }

  /// Without shift and range, for the potentials that are built on it.
  template <class Real> DOPPIO_FORMULA static Radial<Real> plain(Real epsilon, Real sigma, Real r) {
    Real const per_r = Real(1) / r;
    Real const x = sigma * sigma * per_r * per_r;
    Real const x3 = x * x * x;
    return {energy(epsilon, x), Real(48) * epsilon * x3 * (x3 - Real(0.5)) * per_r};
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const x = Real(sigma2) / (r * r);
    return {energy(Real(epsilon), x) + Real(shift), force_over_r(Real(stiffness()), x) * r};
  }
};
