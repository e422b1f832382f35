/// The force between two unit charges over their distance, without the prefactor, in the form that
/// the fast loops use. Like formulas.inl, this text is compiled for each engine.
///
/// Unless it is screened, it is 1/r^3 plus a smooth function of r^2, which is a polynomial here.
template <class T> struct CoulombForce {
  static constexpr int most_terms = 48;

  bool is_screened;
  int terms;  ///< an even number
  T prefactor, cutoff2, kappa;
  T stretch;                   ///< takes r^2 to [0, 2]
  T coefficients[most_terms];  ///< of the highest power first

  /// With zeros for the higher powers.
  CoulombForce with_terms(int count) const {
    CoulombForce padded = *this;
    padded.terms = count;
    for (int k = 0; k < count; ++k) {
      padded.coefficients[k] = k < count - terms ? 0 : coefficients[k - (count - terms)];
    }
    return padded;
  }

  /// A caller that knows the number of terms, and so that it is not screened, may say so.
  template <int known_terms = 0, class Real>
  DOPPIO_FORMULA Real operator()(Real const& r2, Real const& per_r) const {
    Real const bare = per_r * per_r * per_r;
    if (known_terms == 0 && is_screened) {
      Real const x = Real(kappa) * r2 * per_r;
      return (bare + bare * x) * exp(-x);
    }
    Real const t = r2 * Real(stretch) - Real(1);
    Real sum = Real(coefficients[0]) * t + Real(coefficients[1]);
    for (int k = 2; k < (known_terms > 0 ? known_terms : terms); k += 2) {
      sum = (sum * t + Real(coefficients[k])) * t + Real(coefficients[k + 1]);
    }
    return bare + sum;
  }
};
