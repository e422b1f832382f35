/// Lennard-Jones in s = r - offset up to its minimum, then eps/2 [cos(alpha s^2 + beta) - 1], which
/// reaches zero at the cutoff.
struct LennardJonesCos {
  double epsilon = 0, sigma = 0, cutoff = -1, offset = 0;
  double minimum = 0, alpha = 0, beta = 0;

  DOPPIO_FORMULA double range() const { return cutoff + offset; }
  DOPPIO_FORMULA bool acts() const { return epsilon > 0 && cutoff > 0 && range() > 0; }

  char const* prepare() {
    minimum = TwelveSix::minimum_per_sigma * sigma;
    alpha = cutoff > minimum ? std::numbers::pi / (cutoff * cutoff - minimum * minimum) : 0;
    beta = std::numbers::pi - alpha * minimum * minimum;
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const s = r - Real(offset);
    Radial<Real> const core = TwelveSix::plain(Real(epsilon), Real(sigma), s);
    Real const phase = Real(alpha) * s * s + Real(beta);
    auto const in_core = s < Real(minimum);
    return {select(in_core, core.energy, Real(0.5 * epsilon) * (cos(phase) - Real(1))),
            select(in_core, core.force, Real(epsilon * alpha) * s * sin(phase))};
  }

  template <class Table> static void describe(Table& table) {
    using Self = LennardJonesCos;
    table.pair_potential(
        "lennard_jones_cos", "LennardJonesCosInteraction",
        "Lennard-Jones up to its minimum, then a cosine of (r - offset)^2 up to zero.");
    table.required("epsilon", &Self::epsilon, Bound::non_negative, "Depth of the well.");
    table.required("sigma", &Self::sigma, Bound::non_negative, "Diameter.");
    table.required("cutoff", &Self::cutoff, Bound::non_negative, "Upper end of r - offset.");
    table.optional("offset", &Self::offset, Bound::any, "Moves the potential outward.");
  }
};
