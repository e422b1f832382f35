/// The Weeks-Chandler-Andersen potential: Lennard-Jones up to its minimum, raised to end at zero.
struct Wca {
  double epsilon = 0, sigma = 0;

  DOPPIO_FORMULA double range() const { return TwelveSix::minimum_per_sigma * sigma; }
  DOPPIO_FORMULA bool acts() const { return epsilon > 0 && sigma > 0; }

  DOPPIO_FORMULA bool is_twelve_six() const { return sigma > 0; }
  DOPPIO_FORMULA TwelveSix twelve_six() const {
    return {.epsilon = epsilon,
            .sigma2 = sigma * sigma,
            .shift = epsilon,
            .cutoff2 = range() * range()};
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    return twelve_six()(r);
  }

  template <class Table> static void describe(Table& table) {
    table.pair_potential("wca", "WCAInteraction",
                         "4 epsilon [(sigma/r)^12 - (sigma/r)^6 + 1/4], for r < 2^(1/6) sigma.");
    table.required("epsilon", &Wca::epsilon, Bound::non_negative, "Energy at r = sigma.");
    table.required("sigma", &Wca::sigma, Bound::non_negative, "Diameter.");
    table.derived("cutoff", &Wca::range, "2^(1/6) sigma.");
  }
};
