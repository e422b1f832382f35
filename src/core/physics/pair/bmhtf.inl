/// Born-Mayer-Huggins-Tosi-Fumi: U = a exp(b (sig - r)) - c/r^6 - d/r^8, less its value at the
/// cutoff.
struct Bmhtf {
  double a = 0, b = 0, c = 0, d = 0, sig = 0, cutoff = -1;
  double shift = 0;

  DOPPIO_FORMULA double range() const { return cutoff; }
  DOPPIO_FORMULA bool acts() const { return cutoff > 0; }

  char const* prepare() {
    shift = 0;
    if (acts()) shift = -(*this)(cutoff).energy;
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const per_r = Real(1) / r;
    Real const per_r2 = per_r * per_r;
    Real const per_r6 = per_r2 * per_r2 * per_r2;
    Real const repulsion = Real(a) * exp(Real(b) * (Real(sig) - r));
    Real const dipole = Real(c) * per_r6;
    Real const quadrupole = Real(d) * per_r6 * per_r2;
    return {repulsion - dipole - quadrupole + Real(shift),
            Real(b) * repulsion - (Real(6) * dipole + Real(8) * quadrupole) * per_r};
  }

  template <class Table> static void describe(Table& table) {
    table.pair_potential("bmhtf", "BMHTFInteraction",
                         "a exp(b (sig - r)) - c/r^6 - d/r^8, shifted to zero at the cutoff.");
    table.required("a", &Bmhtf::a, Bound::non_negative, "Strength of the repulsion.");
    table.required("b", &Bmhtf::b, Bound::any, "Its inverse decay length.");
    table.required("c", &Bmhtf::c, Bound::non_negative, "Factor of 1/r^6.");
    table.required("d", &Bmhtf::d, Bound::non_negative, "Factor of 1/r^8.");
    table.required("sig", &Bmhtf::sig, Bound::any, "Sum of the ionic radii.");
    table.required("cutoff", &Bmhtf::cutoff, Bound::non_negative, "End of the range.");
  }
};
