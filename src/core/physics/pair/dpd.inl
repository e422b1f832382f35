/// The friction and noise of dissipative particle dynamics. It has no energy.
///
/// With the relative velocity u and a noise vector xi, f = -gamma w^2 u + scale sqrt(gamma) w xi.
/// One f acts along the separation, and another, from the `trans_` parameters, across it.
struct Dpd {
  int weight_function = 0;
  double gamma = 0, k = 1, r_cut = -1;
  int trans_weight_function = 0;
  double trans_gamma = 0, trans_r_cut = -1;
  Power power;
  double root_gamma = 0, root_trans_gamma = 0, per_cut = 0, per_trans_cut = 0;

  /// The force on the first particle is `along n + noise xi - drag u`, with n towards it.
  template <class Real> struct Push {
    Real along, noise, drag;
  };

  DOPPIO_FORMULA double range() const { return r_cut > trans_r_cut ? r_cut : trans_r_cut; }
  DOPPIO_FORMULA bool acts_across() const { return trans_gamma > 0 && trans_r_cut > 0; }
  DOPPIO_FORMULA bool acts() const { return (gamma > 0 && r_cut > 0) || acts_across(); }

  char const* prepare() {
    power = Power::of(k);
    root_gamma = std::sqrt(gamma);
    root_trans_gamma = std::sqrt(trans_gamma);
    per_cut = r_cut > 0 ? 1 / r_cut : 0;
    per_trans_cut = trans_r_cut > 0 ? 1 / trans_r_cut : 0;
    return weight_function <= 1 && trans_weight_function <= 1 ? nullptr
                                                              : "a weight function must be 0 or 1";
  }

  /// For r > 0. `u_along` and `xi_along` are the components along n; `scale` is sqrt(24 kT / dt).
  template <class Real>
  DOPPIO_FORMULA Push<Real> push(Real r, Real u_along, Real xi_along, Real scale) const {
    Real const a = Real(root_gamma) * weight(r, weight_function, r_cut, per_cut);
    if (!acts_across()) return {a * (scale * xi_along - a * u_along), Real(0), Real(0)};
    Real const b =
        Real(root_trans_gamma) * weight(r, trans_weight_function, trans_r_cut, per_trans_cut);
    return {(a - b) * (scale * xi_along - (a + b) * u_along), scale * b, b * b};
  }

  template <class Real>
  DOPPIO_FORMULA Real weight(Real r, int function, double cutoff, double per_cutoff) const {
    Real const inside = function == 0 ? Real(1) : Real(1) - power(r * Real(per_cutoff));
    return select(r < Real(cutoff), inside, Real(0));
  }

  template <class Table> static void describe(Table& table) {
    table.pair_potential(
        "dpd", "DPDInteraction",
        "0. It gives the friction and noise of thermostat.set_dpd(), which also act "
        "between particles that exclude each other.");
    table.optional("weight_function", &Dpd::weight_function, Bound::non_negative,
                   "0 for a constant weight, 1 for 1 - (r/r_cut)^k.");
    table.optional("gamma", &Dpd::gamma, Bound::non_negative, "Friction along the separation.");
    table.optional("k", &Dpd::k, Bound::non_negative, "Exponent in both weights.");
    table.optional("r_cut", &Dpd::r_cut, Bound::any, "End of its range.");
    table.optional("trans_weight_function", &Dpd::trans_weight_function, Bound::non_negative,
                   "The same across the separation.");
    table.optional("trans_gamma", &Dpd::trans_gamma, Bound::non_negative,
                   "Friction across the separation.");
    table.optional("trans_r_cut", &Dpd::trans_r_cut, Bound::any, "End of its range.");
  }
};
