/// U = -k/2 d_r_max^2 ln(1 - (r - r_0)^2 / d_r_max^2)
struct FeneBond {
  double k = 0, d_r_max = 1, r_0 = 0;

  DOPPIO_FORMULA double range() const { return r_0 + d_r_max; }

  template <class Real> DOPPIO_FORMULA auto holds(Real r) const {
    return abs(r - Real(r_0)) < Real(d_r_max);
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const stretch = r - Real(r_0);
    Real const longest(d_r_max);
    // As a product the slack is positive wherever the bond holds, whatever the rounding.
    Real const slack = (longest - stretch) * (longest + stretch);
    Real const scale(k * d_r_max * d_r_max);
    return {Real(-0.5) * scale * log(slack / (longest * longest)), -scale * stretch / slack};
  }

  template <class Table> static void describe(Table& table) {
    table.bond_potential("FeneBond", "-k/2 d_r_max^2 ln(1 - (r - r_0)^2 / d_r_max^2).");
    table.required("k", &FeneBond::k, Bound::any, "Spring constant.");
    table.required("d_r_max", &FeneBond::d_r_max, Bound::positive,
                   "Extension or compression at which the bond breaks.");
    table.optional("r_0", &FeneBond::r_0, Bound::any, "Rest length.");
  }
};
