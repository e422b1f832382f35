/// Lennard-Jones in s = r - offset up to its minimum m, then -eps cos^2(pi (s - m) / (2 width)).
struct LennardJonesCos2 {
  double epsilon = 0, sigma = 0, width = 0, offset = 0;
  double minimum = 0, wave_number = 0;

  DOPPIO_FORMULA double cutoff() const { return minimum + width; }
  DOPPIO_FORMULA double range() const { return cutoff() + offset; }
  DOPPIO_FORMULA bool acts() const { return epsilon > 0 && cutoff() > 0 && range() > 0; }

  char const* prepare() {
    minimum = TwelveSix::minimum_per_sigma * sigma;
    wave_number = width > 0 ? std::numbers::pi / width : 0;
    return nullptr;
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const s = r - Real(offset);
    Radial<Real> const core = TwelveSix::plain(Real(epsilon), Real(sigma), s);
    Real const phase = Real(wave_number) * (s - Real(minimum));
    auto const in_core = s < Real(minimum);
    return {select(in_core, core.energy, Real(-0.5 * epsilon) * (Real(1) + cos(phase))),
            select(in_core, core.force, Real(-0.5 * epsilon * wave_number) * sin(phase))};
  }

  template <class Table> static void describe(Table& table) {
    using Self = LennardJonesCos2;
    table.pair_potential("lennard_jones_cos2", "LennardJonesCos2Interaction",
                         "Lennard-Jones up to its minimum, then a squared cosine up to zero.");
    table.required("epsilon", &Self::epsilon, Bound::non_negative, "Depth of the well.");
    table.required("sigma", &Self::sigma, Bound::non_negative, "Diameter.");
    table.required("width", &Self::width, Bound::non_negative, "Length of the cosine tail.");
    table.optional("offset", &Self::offset, Bound::any, "Moves the potential outward.");
    table.derived("cutoff", &Self::cutoff, "2^(1/6) sigma + width.");
  }
};
