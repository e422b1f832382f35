#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>

namespace doppio {

/// cutoff2 = constant + ratio sigma2. Most mixtures have one cutoff, or have each in proportion to
/// its sigma, and a loop then need not load it for every pair.
template <class Real> struct CutoffRule {
  Real constant = 0, ratio = 0;

  struct Case {
    Real sigma2, cutoff2;
  };

  static std::optional<CutoffRule> for_all(std::span<Case const> cases) {
    if (cases.empty()) return std::nullopt;
    // A little short, so that a pair exactly at its cutoff stays out of range.
    constexpr Real rounding = 4 * std::numeric_limits<Real>::epsilon();
    auto const [sigma2, cutoff2] = cases.front();
    for (CutoffRule const rule :
         {CutoffRule{cutoff2, 0}, CutoffRule{0, (1 - rounding) * cutoff2 / sigma2}}) {
      auto const fits = [&](Case const& own) {
        Real const shortfall = 1 - (rule.constant + rule.ratio * own.sigma2) / own.cutoff2;
        return shortfall >= 0 && shortfall <= 2 * rounding;
      };
      if (std::ranges::all_of(cases, fits)) return rule;
    }
    return std::nullopt;
  }

  bool operator==(CutoffRule const&) const = default;
};

}  // namespace doppio
