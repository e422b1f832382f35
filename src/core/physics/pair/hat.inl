/// U = F_max (cutoff - r)^2 / (2 cutoff), the soft repulsion of dissipative particle dynamics.
struct Hat {
  double f_max = 0, cutoff = -1;
  double slope = 0;

  DOPPIO_FORMULA double range() const { return cutoff; }
  DOPPIO_FORMULA bool acts() const { return f_max > 0 && cutoff > 0; }

  char const* prepare() {
    slope = acts() ? f_max / cutoff : 0;
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const overlap = Real(cutoff) - r;
    Real const force = Real(slope) * overlap;
    return {Real(0.5) * force * overlap, select(r > Real(0), force, Real(0))};
  }

  template <class Table> static void describe(Table& table) {
    table.pair_potential("hat", "HatInteraction", "F_max (cutoff - r)^2 / (2 cutoff).");
    table.required("F_max", &Hat::f_max, Bound::non_negative, "The force at full overlap.");
    table.required("cutoff", &Hat::cutoff, Bound::non_negative, "End of the range.");
  }
};
