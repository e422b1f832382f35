/// U = 4 eps [(sigma/s)^12 - (sigma/s)^6 + shift] with s = r - offset, for min < s < cutoff.
struct LennardJones {
  double epsilon = 0, sigma = 0, cutoff = -1, shift = 0, offset = 0, min = 0;

  DOPPIO_FORMULA double range() const { return cutoff + offset; }
  DOPPIO_FORMULA bool acts() const { return epsilon > 0 && cutoff > min && range() > 0; }

  DOPPIO_FORMULA bool is_twelve_six() const { return offset == 0 && sigma > 0; }
  DOPPIO_FORMULA TwelveSix twelve_six() const {
    // With sigma = 0 only the shift is left.
    return {.epsilon = sigma > 0 ? epsilon : 0,
            .sigma2 = sigma > 0 ? sigma * sigma : 1,
            .shift = 4 * epsilon * shift,
            .inner2 = min < 0 ? -1 : min * min,
            .cutoff2 = cutoff * cutoff};
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const {
    Real const s = r - Real(offset);
    auto const inside = s > Real(min);
    Radial<Real> const value = TwelveSix::plain(Real(epsilon), Real(sigma), s);
    return {select(inside, value.energy + Real(4 * epsilon * shift), Real(0)),
            select(inside, value.force, Real(0))};
  }

  /// The shift that makes the energy zero at the cutoff.
  double continuous_shift() const {
    return cutoff > 0 ? -TwelveSix::energy(0.25, sigma * sigma / (cutoff * cutoff)) : 0;
  }

  template <class Table> static void describe(Table& table) {
    using Self = LennardJones;
    table.pair_potential("lennard_jones", "LennardJonesInteraction",
                         "4 epsilon [(sigma/s)^12 - (sigma/s)^6 + shift], with s = r - offset.");
    table.required("epsilon", &Self::epsilon, Bound::non_negative, "Depth of the well.");
    table.required("sigma", &Self::sigma, Bound::non_negative, "Diameter.");
    table.required("cutoff", &Self::cutoff, Bound::non_negative, "Upper end of the range of s.");
    table.required_or_auto("shift", &Self::shift, &Self::continuous_shift,
                           "Constant, in units of 4 epsilon; 'auto' gives zero at the cutoff.");
    table.optional("offset", &Self::offset, Bound::any, "Moves the potential outward.");
    table.optional("min", &Self::min, Bound::any, "Lower end of the range of s.");
  }
};
