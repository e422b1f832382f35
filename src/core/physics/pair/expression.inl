/// The script's own formula in r, and in the properties of the two particles.
struct ExpressionPair : Expression {
  double cutoff = -1;
  unsigned properties = 0;  ///< a bit for each that it reads

  DOPPIO_FORMULA double range() const { return cutoff; }
  DOPPIO_FORMULA bool acts() const { return cutoff > 0; }

  char const* prepare() {
    if (char const* const flaw = flaw_of(program, constants, 1, 1, property_count)) return flaw;
    properties = 0;
    for (std::size_t k = 0; k < program.size; k += 4) {
      auto const step = ExpressionStep::at(program.data + k);
      if (step.reads_property()) properties |= 1U << static_cast<unsigned>(step.a);
    }
    return is_symmetric() ? nullptr
                          : "the energy must stay the same when particles 1 and 2 are swapped";
  }

  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const { return at(r); }

  /// A compiler cannot leave out the steps that only the energy needs.
  template <class Real> DOPPIO_FORMULA Real force(Real r) const {
    Machine<Real> machine;
    machine[0] = r;
    machine.run(program, constants.data, Registers::force);
    return machine[Registers::force];
  }

  template <class Table> static void describe(Table& table) {
    table.pair_potential("expression", "ExpressionInteraction", "a formula in r.");
    describe_program(table);
    table.required("cutoff", &ExpressionPair::cutoff, Bound::non_negative, "End of the range.");
  }

 private:
  /// Which of two particles is the first depends on the loop. Only some values can be tried.
  bool is_symmetric() const {
    for (int trial = 0; properties != 0 && trial < 64; ++trial) {
      auto const scattered = [&](int k) { return std::fmod((37 * trial + k + 1) * 0.618034, 1.0); };
      double const scale = std::ldexp(cutoff, -(trial % 8));
      PropertyPair<KeptProperties> pair{KeptProperties(), KeptProperties()};
      for (int k = 0; k < property_count; ++k) {
        double const unit = trial % 2 == 0 ? 1 : scale;
        pair.first.values[k] = unit * (2 * scattered(2 * k) - (k == 0 ? 1 : 0));
        pair.second.values[k] = unit * (2 * scattered(2 * k + 1) - (k == 0 ? 1 : 0));
      }
      double const r = cutoff * scattered(2 * property_count);
      Radial<double> const one = at(r, pair);
      Radial<double> const other = at(r, PropertyPair<KeptProperties>{pair.second, pair.first});
      if (std::fabs(one.energy - other.energy) >
          1e-6 * (std::fabs(one.energy) + std::fabs(r * one.force)))
        return false;
    }
    return true;
  }
};
