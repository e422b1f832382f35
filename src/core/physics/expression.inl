/// Runs the program of expression_steps.hpp on numbers of one type.
template <class Real> class Machine {
 public:
  // An implicit one would not be compiled for the vector engine's target.
  DOPPIO_FORMULA Machine() {}  // NOLINT(modernize-use-equals-default)

  DOPPIO_FORMULA Real& operator[](int k) { return slots_[k].value; }

  /// Stops early once the register `wanted` has its value.
  template <class Pair = PropertyPair<>>
  DOPPIO_FORMULA void run(Samples const& program, double const* constants, int wanted = -1,
                          Pair const& pair = {}) {
    for (std::size_t k = 0; k < program.size; k += 4) {
      auto const step = ExpressionStep::at(program.data + k);
      if (step.reads_property()) {
        (*this)[step.target] =
            Real(pair(step.operation == Operation::of_second, step.a, constants[step.b]));
      } else {
        (*this)[step.target] = result_of(step, constants);
      }
      if (step.target == wanted) return;
    }
  }

 private:
  DOPPIO_FORMULA static Real raised(Real x, double exponent) {
    if (std::fabs(exponent) > 1024 || exponent != std::floor(exponent)) {
      return select(x == Real(0), Real(exponent > 0 ? 0 : HUGE_VAL), exp(Real(exponent) * log(x)));
    }
    Real product(1);
    if (exponent < 0) x = Real(1) / x;
    for (auto rest = static_cast<int>(std::fabs(exponent)); rest > 0; rest /= 2) {
      if (rest % 2 == 1) product = product * x;
      x = x * x;
    }
    return product;
  }

  DOPPIO_FORMULA Real result_of(ExpressionStep const& step, double const* constants) {
    Real const a = (*this)[step.a];
    switch (step.operation) {
      case Operation::constant:
        return Real(constants[step.b]);
      case Operation::add_constant:
        return a + Real(constants[step.b]);
      case Operation::multiply_constant:
        return a * Real(constants[step.b]);
      case Operation::power:
        return raised(a, constants[step.b]);
      case Operation::add:
        return a + (*this)[step.b];
      case Operation::multiply:
        return a * (*this)[step.b];
      case Operation::larger:
        return select(a < (*this)[step.b], (*this)[step.b], a);
      case Operation::reciprocal:
        return Real(1) / a;
      case Operation::root:
        return sqrt(a);
      case Operation::exponential:
        return exp(a);
      case Operation::logarithm:
        return log(a);
      case Operation::sine:
        return sin(a);
      case Operation::cosine:
        return cos(a);
      default:
        return select(a > Real(0), Real(1), Real(0));
    }
  }

  /// Setting all registers would cost more than most programs.
  union Slot {
    Real value;
    DOPPIO_FORMULA Slot() {}  // NOLINT(modernize-use-equals-default): a vector has no default
  };
  Slot slots_[Registers::count];
};

/// What all kinds of expression share.
struct Expression {
  Samples program, constants;
  Letters source;

  template <class Visit> void for_each_samples(Visit visit) {
    visit(program);
    visit(constants);
    visit(source);
  }
  char const* prepare() const { return flaw_of(program, constants, 1, 1); }

  template <class Real, class Pair = PropertyPair<>>
  DOPPIO_FORMULA Radial<Real> at(Real x, Pair const& pair = {}) const {
    return evaluate(program, constants.data, x, pair);
  }

  template <class Table> static void describe_program(Table& table) {
    table.required("program", &Expression::program, "Four numbers for each step.");
    table.required("constants", &Expression::constants, "The numbers that it refers to.");
    table.optional("source", &Expression::source, "A text that is only kept.");
  }

 private:
  template <class Real, class Pair>
  DOPPIO_RARE_FORMULA static Radial<Real> evaluate(Samples steps, double const* numbers, Real x,
                                                   Pair pair) {
    Machine<Real> machine;
    machine[0] = x;
    machine[Registers::energy] = machine[Registers::force] = Real(0);  // or GCC warns
    machine.run(steps, numbers, -1, pair);
    return {machine[Registers::energy], machine[Registers::force]};
  }
};
