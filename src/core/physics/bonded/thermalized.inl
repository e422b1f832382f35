/// U = 0. A stage of its own gives the pair's centre of mass and its distance a heat bath each.
struct ThermalizedBond : VirtualBond {
  double temp_com = 0, gamma_com = 0, temp_distance = 0, gamma_distance = 0, r_cut = 0;
  int seed = -1;

  DOPPIO_FORMULA double range() const { return r_cut; }

  template <class Real> DOPPIO_FORMULA auto holds(Real r) const {
    return r <= (r_cut > 0 ? Real(r_cut) : r);
  }

  template <class Table> static void describe(Table& table) {
    using Self = ThermalizedBond;
    table.bond_potential("ThermalizedBond",
                         "0. It thermostats the pair's centre of mass and its distance.");
    table.required("temp_com", &Self::temp_com, Bound::non_negative,
                   "Variance of a component of the centre's velocity.");
    table.required("gamma_com", &Self::gamma_com, Bound::non_negative, "Friction of the centre.");
    table.required("temp_distance", &Self::temp_distance, Bound::non_negative,
                   "Variance of a component of the relative velocity.");
    table.required("gamma_distance", &Self::gamma_distance, Bound::non_negative,
                   "Friction of the relative motion.");
    table.optional("r_cut", &Self::r_cut, Bound::any,
                   "If positive, the length beyond which the bond breaks.");
    table.optional(
        "seed", &Self::seed, Bound::any,
        "Unless negative, registering the bond calls thermostat.set_thermalized_bond(seed).");
  }
};
