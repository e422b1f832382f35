/// U = bend/2 (phi - phi0)^2
struct AngleHarmonic {
  double bend = 0, phi0 = 0;

  template <class Real> DOPPIO_FORMULA Angular<Real> operator()(Real phi) const {
    Real const excess = phi - Real(phi0);
    return {Real(0.5 * bend) * excess * excess, Real(-bend) * excess};
  }

  template <class Table> static void describe(Table& table) {
    table.angle_potential("AngleHarmonic", "bend/2 (phi - phi0)^2.");
    table.required("bend", &AngleHarmonic::bend, Bound::any, "Bending constant.");
    table.required("phi0", &AngleHarmonic::phi0, Bound::any, "Rest angle, in radians.");
  }
};
