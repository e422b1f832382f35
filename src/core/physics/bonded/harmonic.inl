/// U = k/2 (r - r_0)^2
struct HarmonicBond {
  double k = 0, r_0 = 0, r_cut = 0;

  DOPPIO_FORMULA double range() const { return r_cut; }

  template <class Real> DOPPIO_FORMULA auto holds(Real r) const {
    return r <= (r_cut > 0 ? Real(r_cut) : r);
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const stretch = r - Real(r_0);
    return {Real(0.5 * k) * stretch * stretch, Real(-k) * stretch};
  }

  template <class Table> static void describe(Table& table) {
    table.bond_potential("HarmonicBond", "k/2 (r - r_0)^2.");
    table.required("k", &HarmonicBond::k, Bound::any, "Spring constant.");
    table.required("r_0", &HarmonicBond::r_0, Bound::any, "Rest length.");
    table.optional("r_cut", &HarmonicBond::r_cut, Bound::any,
                   "If positive, the length beyond which the bond breaks.");
  }
};
