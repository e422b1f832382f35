/// The script's own formula in r.
struct ExpressionPair : Expression {
  double cutoff = -1;

  DOPPIO_FORMULA double range() const { return cutoff; }
  DOPPIO_FORMULA bool acts() const { return cutoff > 0; }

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
};
