/// U = bend (1 - cos(mult phi - phase))
struct Dihedral {
  double bend = 0;
  int mult = 1;
  double phase = 0;

  template <class Real> DOPPIO_FORMULA Angular<Real> operator()(Real phi) const {
    Real const turn = Real(mult) * phi - Real(phase);
    return {Real(bend) * (Real(1) - cos(turn)), Real(-bend * mult) * sin(turn)};
  }

  template <class Table> static void describe(Table& table) {
    table.dihedral_potential("Dihedral", "bend (1 - cos(mult phi - phase)).");
    table.required("bend", &Dihedral::bend, Bound::any, "Half the height of the barriers.");
    table.required("mult", &Dihedral::mult, Bound::any, "Number of minima in a full turn.");
    table.required("phase", &Dihedral::phase, Bound::any, "Phase, in radians.");
  }
};
