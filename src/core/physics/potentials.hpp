#pragma once

#include "base/bound.hpp"
#include "base/portable.hpp"

#include <cmath>
#include <variant>

namespace doppio {

// What the formulas need of `double` and `float`.
using std::abs, std::exp, std::log, std::sqrt;

template <class Real> DOPPIO_FORMULA Real select(bool condition, Real if_true, Real if_false) {
  return condition ? if_true : if_false;
}

#include "physics/formulas.inl"

using PairPotential = PairPotentials<std::variant>;
using BondPotential = BondPotentials<std::variant>;

template <class... Kinds> double range_of(std::variant<Kinds...> const& potential) {
  return std::visit([](auto const& formula) { return formula.range(); }, potential);
}

}  // namespace doppio
