/// U = (d/r)^n + eps / (1 + exp(2 k0 (r - sig)))
struct SmoothStep {
  double d = 0, eps = 0, cutoff = -1;
  int n = 10;
  double k0 = 0, sig = 0;
  Power power;

  DOPPIO_FORMULA double range() const { return cutoff; }
  DOPPIO_FORMULA bool acts() const { return cutoff > 0; }

  char const* prepare() {
    power = Power::of(n);
    return power.whole >= 0 || d > 0 ? nullptr : "with d <= 0, n must be between 0 and 64";
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const per_r = Real(1) / r;
    Real const core = power(Real(d) * per_r);
    Real const step = Real(1) / (Real(1) + exp(Real(2 * k0) * (r - Real(sig))));
    return {core + Real(eps) * step,
            Real(power.exponent) * core * per_r + Real(2 * k0 * eps) * step * (Real(1) - step)};
  }

  template <class Table> static void describe(Table& table) {
    using Self = SmoothStep;
    table.pair_potential("smooth_step", "SmoothStepInteraction",
                         "(d/r)^n + eps / (1 + exp(2 k0 (r - sig))).");
    table.required("d", &Self::d, Bound::any, "Diameter of the core.");
    table.required("eps", &Self::eps, Bound::non_negative, "Height of the step.");
    table.required("cutoff", &Self::cutoff, Bound::non_negative, "End of the range.");
    table.optional("n", &Self::n, Bound::any, "Exponent of the core.");
    table.optional("k0", &Self::k0, Bound::any, "Steepness of the step.");
    table.optional("sig", &Self::sig, Bound::non_negative, "Place of the step.");
  }
};
