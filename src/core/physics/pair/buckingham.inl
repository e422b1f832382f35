/// U = a exp(-b r) - c/r^6 - d/r^4 + shift, and below `discont` its tangent there.
struct Buckingham {
  double a = 0, c = 0, d = 0, discont = 0, cutoff = -1, b = 0, shift = 0;

  DOPPIO_FORMULA double range() const { return cutoff; }
  DOPPIO_FORMULA bool acts() const { return cutoff > 0; }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const x = select(r < Real(discont), Real(discont), r);
    Real const per_x = Real(1) / x;
    Real const per_x2 = per_x * per_x;
    Real const repulsion = Real(a) * exp(-Real(b) * x);
    Real const sixth = Real(c) * per_x2 * per_x2 * per_x2;
    Real const fourth = Real(d) * per_x2 * per_x2;
    Real const force = Real(b) * repulsion - (Real(6) * sixth + Real(4) * fourth) * per_x;
    return {repulsion - sixth - fourth + Real(shift) + force * (x - r), force};
  }

  template <class Table> static void describe(Table& table) {
    using Self = Buckingham;
    table.pair_potential("buckingham", "BuckinghamInteraction",
                         "a exp(-b r) - c/r^6 - d/r^4 + shift.");
    table.required("a", &Self::a, Bound::non_negative, "Strength of the repulsion.");
    table.required("c", &Self::c, Bound::non_negative, "Factor of 1/r^6.");
    table.required("d", &Self::d, Bound::non_negative, "Factor of 1/r^4.");
    table.required("discont", &Self::discont, Bound::any,
                   "Below this the potential is its tangent.");
    table.required("cutoff", &Self::cutoff, Bound::non_negative, "End of the range.");
    table.optional("b", &Self::b, Bound::non_negative, "Inverse decay length of the repulsion.");
    table.optional("shift", &Self::shift, Bound::any, "Constant.");
  }
};
