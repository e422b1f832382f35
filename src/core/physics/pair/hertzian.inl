/// U = eps (1 - r/sig)^(5/2), the contact of two elastic spheres.
struct Hertzian {
  double eps = 0, sig = -1;
  double per_sig = 0;

  DOPPIO_FORMULA double range() const { return sig; }
  DOPPIO_FORMULA bool acts() const { return eps > 0 && sig > 0; }

  char const* prepare() {
    per_sig = acts() ? 1 / sig : 0;
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const overlap = (Real(sig) - r) * Real(per_sig);
    Real const common = Real(eps) * overlap * sqrt(overlap);
    return {common * overlap, select(r > Real(0), Real(2.5 * per_sig) * common, Real(0))};
  }

  template <class Table> static void describe(Table& table) {
    table.pair_potential("hertzian", "HertzianInteraction", "eps (1 - r/sig)^(5/2), for r < sig.");
    table.required("eps", &Hertzian::eps, Bound::non_negative, "Energy at full overlap.");
    table.required("sig", &Hertzian::sig, Bound::non_negative, "Diameter.");
  }
};
