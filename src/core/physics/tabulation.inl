/// Equally spaced samples from `min` to `max`. The two columns are interpolated independently.
struct Tabulation {
  double min = -1, max = -1;
  Samples energy, force;
  double per_step = 0;

  template <class Visit> void for_each_samples(Visit visit) {
    visit(energy);
    visit(force);
  }

  char const* prepare() {
    if (energy.size != force.size) return "energy and force must have the same length";
    if (energy.size < 2) return "a table needs at least two entries";
    if (max < min) return "max must not be below min";
    per_step = max > min ? static_cast<double>(energy.size - 1) / (max - min) : 0;
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> at(Real x) const {
    Real const place = (x - Real(min)) * Real(per_step);
    return {interpolate(energy, place), interpolate(force, place)};
  }

  template <class Table> static void describe_columns(Table& table, char const* force_help) {
    table.required("energy", &Tabulation::energy, "Equally spaced samples, both ends included.");
    table.required("force", &Tabulation::force, force_help);
  }
  template <class Table> static void describe_distances(Table& table) {
    table.required("min", &Tabulation::min, Bound::any,
                   "The first entry's distance, below which it holds.");
    table.required("max", &Tabulation::max, Bound::any, "The last entry's distance.");
    describe_columns(table, "-dU/dr at the same distances.");
  }
  template <class Table> static void describe_angles(Table& table, char const* force_help) {
    describe_columns(table, force_help);
    table.derived("min", &Tabulation::min, "The first entry's angle.");
    table.derived("max", &Tabulation::max, "The last entry's angle.");
  }
};
