#pragma once

// A script's formula reaches the engines as a program for a small register machine. Checkpoints and
// C programs hold such programs, so the numbers in this file never change.

#include "physics/properties.hpp"
#include "physics/samples.hpp"

#include <cmath>
#include <cstdint>

namespace doppio {

/// A step is four numbers: an operation, the register that it sets, and its operands a and b.
/// Below, A and B are the registers that those name, and c is the constant that b names.
enum class Operation : std::uint8_t {
  constant,           ///< c
  add_constant,       ///< A + c
  multiply_constant,  ///< A c
  power,              ///< A^c; A may be negative if c is whole
  add,                ///< A + B
  multiply,           ///< A B
  larger,             ///< of A and B
  reciprocal,         ///< this and the following are functions of A
  root,
  exponential,
  logarithm,
  sine,
  cosine,
  step,  ///< 1 if A is positive, else 0
  /// In a pair formula, property number a of one of the particles, or c if that has none. Number 0
  /// is the charge, and the parameters follow in the order in which they were declared.
  of_first,
  of_second,
};

/// The variables are in the first registers. The results are each written once.
struct Registers {
  static constexpr int energy = 4, force = 5;  ///< the latter has three components in a field
  static constexpr int count = 32;
};

struct ExpressionStep {
  Operation operation;
  int target, a, b;

  DOPPIO_FORMULA static ExpressionStep at(double const* numbers) {
    return {static_cast<Operation>(static_cast<int>(numbers[0])), static_cast<int>(numbers[1]),
            static_cast<int>(numbers[2]), static_cast<int>(numbers[3])};
  }
  DOPPIO_FORMULA bool reads_property() const { return operation >= Operation::of_first; }
  DOPPIO_FORMULA bool reads_constant() const {
    return operation <= Operation::power || reads_property();
  }
  bool reads_b() const { return !reads_constant() && operation <= Operation::larger; }
};

inline constexpr std::size_t most_expression_steps = 4096;

/// Whether each number of a program is an operation, a register or a constant's index.
inline bool has_known_numbers(Samples const& program) {
  for (std::size_t k = 0; k < program.size; ++k) {
    double const last = k % 4 == 0   ? static_cast<double>(Operation::of_second)
                        : k % 4 == 3 ? most_expression_steps
                                     : Registers::count - 1;
    double const number = program.data[k];
    if (number < 0 || number > last || number != std::floor(number)) return false;
  }
  return true;
}

/// What is wrong with a program, or null.
inline char const* flaw_of(Samples const& program, Samples const& constants, int variables,
                           int forces, int properties = 0) {
  if (program.size % 4 != 0 || program.size > 4 * most_expression_steps)
    return "program needs four numbers for each step, and at most 4096 steps";
  if (!has_known_numbers(program)) return "program has an unknown operation or register";
  std::uint64_t const results = ((2ULL << forces) - 1) << Registers::energy;
  std::uint64_t written = (1ULL << variables) - 1;
  auto const holds_value = [&](int k) { return k < Registers::count && (written >> k & 1U) != 0; };
  for (std::size_t k = 0; k < program.size; k += 4) {
    auto const step = ExpressionStep::at(program.data + k);
    if (step.reads_constant() && static_cast<std::size_t>(step.b) >= constants.size)
      return "program names more constants than there are";
    if (step.reads_property() && step.a >= properties)
      return "program reads a property that it cannot have";
    if ((!step.reads_property() && !holds_value(step.a)) ||
        (step.reads_b() && !holds_value(step.b)))
      return "program reads a register before it has a value";
    if (step.target < Registers::energy || ((written & results) >> step.target & 1U) != 0)
      return "program overwrites a variable or a result";
    written |= 1ULL << step.target;
  }
  return (written & results) == results ? nullptr : "program must give an energy and a force";
}

}  // namespace doppio
