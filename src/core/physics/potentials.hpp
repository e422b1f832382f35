#pragma once

#include "base/bound.hpp"
#include "base/portable.hpp"
#include "physics/any_of.hpp"
#include "physics/expression_steps.hpp"
#include "physics/samples.hpp"

#include <cmath>
#include <numbers>
#include <type_traits>
#include <variant>

namespace doppio {

// What the formulas need of `double` and `float`.
using std::abs, std::atan2, std::cos, std::exp, std::log, std::sin, std::sqrt;

template <class Real> DOPPIO_FORMULA Real select(bool condition, Real if_true, Real if_false) {
  return condition ? if_true : if_false;
}

#include "physics/formulas.inl"

namespace detail {

template <class... Kinds> struct KindList {
  template <class Kind> static constexpr bool has = (std::is_same_v<Kind, Kinds> || ...);
};

template <template <class...> class List, class... Lists> struct Joined;
template <template <class...> class List, class... A, class... B, class... C>
struct Joined<List, KindList<A...>, KindList<B...>, KindList<C...>> {
  using Type = List<A..., B..., C...>;
};

}  // namespace detail

/// Bonds, angles and dihedrals. The bonds come first, and so have the same indices as on their own.
template <template <class...> class List>
using BondedPotentials = typename detail::Joined<List, BondPotentials<detail::KindList>,
                                                 AnglePotentials<detail::KindList>,
                                                 DihedralPotentials<detail::KindList>>::Type;

/// How many particles a bonded formula joins to the one that holds it.
template <class Formula>
inline constexpr int partners_of = DihedralPotentials<detail::KindList>::has<Formula> ? 3
                                   : AnglePotentials<detail::KindList>::has<Formula>  ? 2
                                                                                      : 1;

/// Whether a pair formula is a function of the distance alone.
template <class Formula>
inline constexpr bool is_radial = std::is_invocable_v<Formula const&, double>;

using AnyPairPotential = PairPotentials<AnyOf>;
using AnyBondedPotential = BondedPotentials<AnyOf>;
using PairPotential = PairPotentials<std::variant>;
using BondPotential = BondPotentials<std::variant>;
using AnglePotential = AnglePotentials<std::variant>;
using DihedralPotential = DihedralPotentials<std::variant>;
using BondedPotential = BondedPotentials<std::variant>;

inline int partner_count(BondedPotential const& potential) {
  return std::visit([]<class Formula>(Formula const&) { return partners_of<Formula>; }, potential);
}

/// Zero for angles and dihedrals.
template <class... Kinds> double range_of(std::variant<Kinds...> const& potential) {
  return std::visit(
      []<class Formula>(Formula const& formula) {
        if constexpr (partners_of<Formula> == 1) return formula.range();
        return 0.0;
      },
      potential);
}

}  // namespace doppio
