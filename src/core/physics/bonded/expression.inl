/// The script's own formula in r.
struct ExpressionBond : Expression {
  double cutoff = 0;

  DOPPIO_FORMULA double range() const { return cutoff; }

  template <class Real> DOPPIO_FORMULA auto holds(Real r) const {
    return r <= (cutoff > 0 ? Real(cutoff) : r);
  }
  template <class Real> DOPPIO_FORMULA Radial<Real> operator()(Real r) const { return at(r); }

  template <class Table> static void describe(Table& table) {
    table.bond_potential("ExpressionBond", "a formula in r.");
    describe_program(table);
    table.optional("cutoff", &ExpressionBond::cutoff, Bound::non_negative,
                   "If positive, the length beyond which the bond breaks.");
  }
};

struct AngularExpression : Expression {
  template <class Real> DOPPIO_FORMULA Angular<Real> operator()(Real phi) const {
    Radial<Real> const value = at(phi);
    return {value.energy, value.force};
  }
};

struct ExpressionAngle : AngularExpression {
  template <class Table> static void describe(Table& table) {
    table.angle_potential("ExpressionAngle", "a formula in the angle.");
    describe_program(table);
  }
};

struct ExpressionDihedral : AngularExpression {
  template <class Table> static void describe(Table& table) {
    table.dihedral_potential("ExpressionDihedral", "a formula in the angle.");
    describe_program(table);
  }
};
