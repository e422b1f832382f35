/// U = eps (y^2 - 2y) with y = exp(-alpha (r - rmin)), less its value at the cutoff.
struct Morse {
  double eps = 0, alpha = 0, rmin = 0, cutoff = -1;
  double shift = 0;

  DOPPIO_FORMULA double range() const { return cutoff; }
  DOPPIO_FORMULA bool acts() const { return eps > 0 && cutoff > 0; }

  char const* prepare() {
    shift = 0;
    shift = -(*this)(cutoff).energy;
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const y = exp(Real(alpha) * (Real(rmin) - r));
    return {Real(eps) * y * (y - Real(2)) + Real(shift), Real(2 * eps * alpha) * y * (y - Real(1))};
  }

  template <class Table> static void describe(Table& table) {
    table.pair_potential(
        "morse", "MorseInteraction",
        "eps (y^2 - 2y) with y = exp(-alpha (r - rmin)), shifted to zero at the cutoff.");
    table.required("eps", &Morse::eps, Bound::non_negative, "Depth of the well.");
    table.required("alpha", &Morse::alpha, Bound::any, "Its inverse width.");
    table.required("rmin", &Morse::rmin, Bound::any, "Its place.");
    table.optional("cutoff", &Morse::cutoff, Bound::non_negative, "End of the range.", 0.0);
  }
};
