/// U = bend/2 (cos phi - cos phi0)^2
struct AngleCossquare {
  double bend = 0, phi0 = 0;
  double rest_cosine = 1;

  char const* prepare() {
    rest_cosine = std::cos(phi0);
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Angular<Real> operator()(Real phi) const {
    Real const excess = cos(phi) - Real(rest_cosine);
    return {Real(0.5 * bend) * excess * excess, Real(bend) * excess * sin(phi)};
  }

  template <class Table> static void describe(Table& table) {
    table.angle_potential("AngleCossquare", "bend/2 (cos phi - cos phi0)^2.");
    table.required("bend", &AngleCossquare::bend, Bound::any, "Bending constant.");
    table.required("phi0", &AngleCossquare::phi0, Bound::any, "Rest angle, in radians.");
  }
};
