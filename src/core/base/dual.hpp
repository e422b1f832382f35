#pragma once

#include <cmath>
#include <compare>
#include <numbers>

namespace doppio {

/// A number and its derivative by one variable. A formula that takes these gives the derivative of
/// its result to rounding. Comparisons see only the value, so it takes the branches of a double.
struct Dual {
  double value, slope;

  Dual() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): a constant stands in for a Dual
  constexpr Dual(double number, double derivative = 0) : value(number), slope(derivative) {}

  explicit operator int() const { return static_cast<int>(value); }

  friend bool operator==(Dual a, Dual b) { return a.value == b.value; }
  friend std::partial_ordering operator<=>(Dual a, Dual b) { return a.value <=> b.value; }

  friend Dual operator-(Dual a) { return {-a.value, -a.slope}; }
  friend Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.slope + b.slope}; }
  friend Dual operator-(Dual a, Dual b) { return {a.value - b.value, a.slope - b.slope}; }
  friend Dual operator*(Dual a, Dual b) {
    return {a.value * b.value, chain(a.value, b.slope) + chain(b.value, a.slope)};
  }
  friend Dual operator/(Dual a, Dual b) {
    double const quotient = a.value / b.value;
    return {quotient, chain(1 / b.value, a.slope - chain(quotient, b.slope))};
  }

  friend Dual abs(Dual a) { return a.value < 0 ? -a : a; }
  friend Dual sqrt(Dual a) {
    double const root = std::sqrt(a.value);
    return {root, chain(0.5 / root, a.slope)};
  }
  friend Dual exp(Dual a) {
    double const power = std::exp(a.value);
    return {power, chain(power, a.slope)};
  }
  friend Dual log(Dual a) { return {std::log(a.value), chain(1 / a.value, a.slope)}; }
  friend Dual sin(Dual a) { return {std::sin(a.value), std::cos(a.value) * a.slope}; }
  friend Dual cos(Dual a) { return {std::cos(a.value), -std::sin(a.value) * a.slope}; }
  friend Dual atan2(Dual y, Dual x) {
    return {std::atan2(y.value, x.value),
            (x.value * y.slope - y.value * x.slope) / (x.value * x.value + y.value * y.value)};
  }

 private:
  /// Zero wins over infinity, or 1 / (1 + exp(x)) would have no slope where exp(x) overflows.
  static double chain(double outer, double inner) {
    return outer == 0 || inner == 0 ? 0 : outer * inner;
  }
};

}  // namespace doppio

// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows it for a program's types
template <> inline constexpr doppio::Dual std::numbers::pi_v<doppio::Dual> = std::numbers::pi;
