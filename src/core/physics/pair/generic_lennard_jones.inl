/// U = lam eps [b1 (sigma/x)^e1 - b2 (sigma/x)^e2 + shift] for s = r - offset < cutoff, where
/// x^2 = s^2 + (1 - lam) delta sigma^2.
struct GenericLennardJones {
  double epsilon = 0, sigma = 0, cutoff = -1, shift = 0, offset = 0;
  double e1 = 0, e2 = 0, b1 = 0, b2 = 0, delta = 0, lam = 1;
  double core2 = 0, per_sigma2 = 1, first_scale = 0, second_scale = 0, constant = 0;
  Power first_power, second_power;

  DOPPIO_FORMULA double range() const { return cutoff + offset; }
  DOPPIO_FORMULA bool acts() const { return epsilon > 0 && cutoff > 0 && range() > 0; }

  char const* prepare() {
    core2 = (1 - lam) * delta * sigma * sigma;
    per_sigma2 = sigma > 0 ? 1 / (sigma * sigma) : 1;
    first_scale = sigma > 0 ? lam * epsilon * b1 : 0;
    second_scale = sigma > 0 ? lam * epsilon * b2 : 0;
    constant = lam * epsilon * shift;
    first_power = Power::of(e1);
    second_power = Power::of(e2);
    return lam <= 1 ? nullptr : "lam must be between 0 and 1";
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const s = r - Real(offset);
    Real const x2 = s * s + Real(core2);
    Real const per_x2 = Real(1) / x2;
    Real first(first_scale);
    Real second(second_scale);
    if (first_power.whole < 0 || second_power.whole < 0) {
      Real const logarithm = log(x2 * Real(per_sigma2));
      first = first * exp(Real(-e1 / 2) * logarithm);
      second = second * exp(Real(-e2 / 2) * logarithm);
    } else {
      Real const ratio = Real(sigma) * (core2 > 0 ? sqrt(per_x2) : abs(s) * per_x2);
      first = first * first_power.of_whole(ratio);
      second = second * second_power.of_whole(ratio);
    }
    return {first - second + Real(constant), (Real(e1) * first - Real(e2) * second) * s * per_x2};
  }

  double continuous_shift() const {
    return cutoff > 0 ? b2 * std::pow(sigma / cutoff, e2) - b1 * std::pow(sigma / cutoff, e1) : 0;
  }

  template <class Table> static void describe(Table& table) {
    using Self = GenericLennardJones;
    table.pair_potential("generic_lennard_jones", "GenericLennardJonesInteraction",
                         "lam epsilon [b1 (sigma/x)^e1 - b2 (sigma/x)^e2 + shift], with "
                         "x^2 = (r - offset)^2 + (1 - lam) delta sigma^2.");
    table.required("epsilon", &Self::epsilon, Bound::non_negative, "Scale of the energy.");
    table.required("sigma", &Self::sigma, Bound::non_negative, "Scale of the length.");
    table.required("cutoff", &Self::cutoff, Bound::non_negative, "Upper end of r - offset.");
    table.required_or_auto("shift", &Self::shift, &Self::continuous_shift,
                           "Constant, in units of epsilon; 'auto' gives zero at the cutoff.");
    table.required("offset", &Self::offset, Bound::any, "Moves the potential outward.");
    table.required("e1", &Self::e1, Bound::any, "Exponent of the repulsion.");
    table.required("e2", &Self::e2, Bound::any, "Exponent of the attraction.");
    table.required("b1", &Self::b1, Bound::any, "Factor of the repulsion.");
    table.required("b2", &Self::b2, Bound::any, "Factor of the attraction.");
    table.optional("delta", &Self::delta, Bound::non_negative, "Size of the soft core.");
    table.optional("lam", &Self::lam, Bound::non_negative, "Coupling, from 0 to 1.");
  }
};
