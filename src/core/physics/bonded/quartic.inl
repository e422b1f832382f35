/// U = k0/2 x^2 + k1/4 x^4, with x the length less r.
struct QuarticBond {
  double k0 = 0, k1 = 0, r = 0, r_cut = 0;

  DOPPIO_FORMULA double range() const { return r_cut; }

  template <class Real> DOPPIO_FORMULA auto holds(Real length) const {
    return length <= (r_cut > 0 ? Real(r_cut) : length);
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real length) const {
    Real const x = length - Real(r);
    Real const stiffening = Real(k1) * x * x;
    return {x * x * (Real(0.5 * k0) + Real(0.25) * stiffening), -x * (Real(k0) + stiffening)};
  }

  template <class Table> static void describe(Table& table) {
    table.bond_potential("QuarticBond", "k0/2 x^2 + k1/4 x^4, with x the length less r.");
    table.required("k0", &QuarticBond::k0, Bound::any, "Spring constant.");
    table.required("k1", &QuarticBond::k1, Bound::any, "Constant of the fourth power.");
    table.required("r", &QuarticBond::r, Bound::any, "Rest length.");
    table.required("r_cut", &QuarticBond::r_cut, Bound::any,
                   "If positive, the length beyond which the bond breaks.");
  }
};
