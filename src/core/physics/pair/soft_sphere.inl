/// U = a / s^n with s = r - offset, for 0 < s < cutoff.
struct SoftSphere {
  double a = 0, n = 0, cutoff = -1, offset = 0;
  Power power;

  DOPPIO_FORMULA double range() const { return cutoff + offset; }
  DOPPIO_FORMULA bool acts() const { return a > 0 && cutoff > 0; }

  char const* prepare() {
    power = Power::of(n);
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const s = r - Real(offset);
    auto const outside = s > Real(0);
    Real const per_s = Real(1) / select(outside, s, Real(1));
    Real const energy = select(outside, Real(a) * power(per_s), Real(0));
    return {energy, Real(n) * energy * per_s};
  }

  template <class Table> static void describe(Table& table) {
    using Self = SoftSphere;
    table.pair_potential("soft_sphere", "SoftSphereInteraction", "a / (r - offset)^n.");
    table.required("a", &Self::a, Bound::non_negative, "Strength.");
    table.required("n", &Self::n, Bound::any, "Exponent.");
    table.required("cutoff", &Self::cutoff, Bound::non_negative, "Upper end of r - offset.");
    table.optional("offset", &Self::offset, Bound::non_negative, "Moves the potential outward.");
  }
};
