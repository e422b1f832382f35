/// U = bend (1 - cos(phi - phi0))
struct AngleCosine {
  double bend = 0, phi0 = 0;

  template <class Real> DOPPIO_FORMULA Angular<Real> operator()(Real phi) const {
    Real const excess = phi - Real(phi0);
    return {Real(bend) * (Real(1) - cos(excess)), Real(-bend) * sin(excess)};
  }

  template <class Table> static void describe(Table& table) {
    table.angle_potential("AngleCosine", "bend (1 - cos(phi - phi0)).");
    table.required("bend", &AngleCosine::bend, Bound::any, "Bending constant.");
    table.required("phi0", &AngleCosine::phi0, Bound::any, "Rest angle, in radians.");
  }
};
