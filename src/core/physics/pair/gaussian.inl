/// U = eps exp(-r^2 / (2 sig^2))
struct Gaussian {
  double eps = 0, sig = 1, cutoff = -1;
  double per_sig2 = 0;

  DOPPIO_FORMULA double range() const { return cutoff; }
  DOPPIO_FORMULA bool acts() const { return eps > 0 && sig > 0 && cutoff > 0; }

  char const* prepare() {
    per_sig2 = acts() ? 1 / (sig * sig) : 0;
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const rate = Real(per_sig2) * r;
    Real const energy = Real(eps) * exp(Real(-0.5) * rate * r);
    return {energy, rate * energy};
  }

  template <class Table> static void describe(Table& table) {
    table.pair_potential("gaussian", "GaussianInteraction", "eps exp(-r^2 / (2 sig^2)).");
    table.required("eps", &Gaussian::eps, Bound::non_negative, "Energy at full overlap.");
    table.required("sig", &Gaussian::sig, Bound::non_negative, "Width.");
    table.required("cutoff", &Gaussian::cutoff, Bound::non_negative, "End of the range.");
  }
};
