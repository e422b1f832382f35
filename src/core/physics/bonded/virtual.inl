/// U = 0: a link that only `auto_exclusions` and analysis see.
struct VirtualBond {
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): like that of any other bond
  DOPPIO_FORMULA double range() const { return -1; }

  template <class Real> DOPPIO_FORMULA auto holds(Real r) const { return r >= Real(0); }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real /*r*/) const {
    return {Real(0), Real(0)};
  }

  template <class Table> static void describe(Table& table) {
    table.bond_potential("Virtual", "0. It only links two particles, as for auto_exclusions.");
  }
};
