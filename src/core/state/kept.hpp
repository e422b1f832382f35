#pragma once

#include "base/error.hpp"
#include "physics/samples.hpp"

#include <memory>
#include <variant>
#include <vector>

namespace doppio {

/// Calls `visit(Samples&)` for those of the formula in a variant.
template <class Variant, class Visit> void for_each_samples(Variant& variant, Visit visit) {
  std::visit(
      [&](auto& formula) {
        if constexpr (requires { formula.for_each_samples(visit); })
          formula.for_each_samples(visit);
      },
      variant);
}

/// A variant of formulas that is ready for use: checked, prepared, and with samples of its own. A
/// bare copy of the formula is good for as long as some copy of this lives.
template <class Variant> class Kept {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for the formula
  template <std::convertible_to<Variant> Given> Kept(Given const& given) : formula_(given) {
    std::visit(
        [](auto& formula) {
          if constexpr (requires { formula.prepare(); }) {
            if (char const* const flaw = formula.prepare()) fail(ErrorKind::invalid_value, flaw);
          }
        },
        formula_);
    for_each_samples(formula_, [&](Samples& samples) {
      samples_.push_back(
          std::make_shared<std::vector<double>>(samples.data, samples.data + samples.size));
      samples.data = samples_.back()->data();
    });
  }

  Variant const& operator*() const { return formula_; }
  std::size_t index() const { return formula_.index(); }

 private:
  Variant formula_;
  std::vector<std::shared_ptr<std::vector<double> const>> samples_;
};

}  // namespace doppio
