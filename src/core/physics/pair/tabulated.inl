/// Interpolates a table, for r < max.
struct TabulatedPair : Tabulation {
  DOPPIO_FORMULA double range() const { return max; }
  DOPPIO_FORMULA bool acts() const { return max > 0; }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const { return at(r); }

  template <class Table> static void describe(Table& table) {
    table.pair_potential("tabulated", "TabulatedNonBonded",
                         "what a table gives, interpolated linearly.");
    describe_distances(table);
    table.derived("cutoff", &TabulatedPair::range, "The same as max.");
  }
};
