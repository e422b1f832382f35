/// Interpolates a table, and breaks at its end.
struct TabulatedDistance : Tabulation {
  DOPPIO_FORMULA double range() const { return max; }

  template <class Real> DOPPIO_FORMULA auto holds(Real r) const { return r < Real(max); }
  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const { return at(r); }

  template <class Table> static void describe(Table& table) {
    table.bond_potential("TabulatedDistance", "what a table gives. It breaks at max.");
    describe_distances(table);
  }
};

struct TabulatedAngle : Tabulation {
  char const* prepare() {
    min = 0;
    max = std::numbers::pi;
    return Tabulation::prepare();
  }

  template <class Real> DOPPIO_FORMULA Angular<Real> operator()(Real phi) const {
    Radial<Real> const entry = at(phi);
    return {entry.energy, -entry.force};
  }

  template <class Table> static void describe(Table& table) {
    table.angle_potential("TabulatedAngle", "what a table from 0 to pi gives.");
    describe_angles(table, "+dU/dphi at the same angles.");
  }
};

struct TabulatedDihedral : Tabulation {
  char const* prepare() {
    min = 0;
    max = 2 * std::numbers::pi;
    return Tabulation::prepare();
  }

  template <class Real> DOPPIO_FORMULA Angular<Real> operator()(Real phi) const {
    Radial<Real> const entry = at(phi);
    return {entry.energy, entry.force * sin(phi)};
  }

  template <class Table> static void describe(Table& table) {
    table.dihedral_potential("TabulatedDihedral", "what a table from 0 to 2 pi gives.");
    describe_angles(table, "dU/d(cos phi) at the same angles.");
  }
};
