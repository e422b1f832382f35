#include "base/error.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

namespace doppio::script {
namespace {

/// An integration scheme with its parameters. It belongs to no System.
class Scheme final : public Object {
 public:
  Scheme() = default;
  Scheme(double f_max, double gamma, double max_displacement)
      : descent(SteepestDescent{f_max, gamma, max_displacement}) {}

  std::optional<SteepestDescent> const descent;  ///< empty for velocity Verlet
};

class IntegratorHandle final : public SystemPart {
 public:
  IntegratorHandle(std::shared_ptr<System> system, std::shared_ptr<Scheme> scheme)
      : SystemPart(std::move(system)) {
    set_scheme(std::move(scheme));
  }

  std::shared_ptr<Scheme> scheme() const { return scheme_; }
  void set_scheme(std::shared_ptr<Scheme> scheme) {
    simulation().set_steepest_descent(scheme->descent);
    scheme_ = std::move(scheme);
  }

  std::optional<std::int64_t> run(Context const& context, std::int64_t steps, bool recalc_forces,
                                  bool reuse_forces) {
    if (recalc_forces && reuse_forces) {
      fail(ErrorKind::invalid_value, "recalc_forces and reuse_forces contradict each other");
    }
    InitialForces forces = InitialForces::evaluate_if_stale;
    if (recalc_forces) forces = InitialForces::evaluate;
    if (reuse_forces) forces = InitialForces::reuse;
    std::int64_t const taken = simulation().run(steps, forces, context.interrupted);
    return scheme_->descent ? std::optional(taken) : std::nullopt;
  }

 private:
  std::shared_ptr<Scheme> scheme_;
};

template <double SteepestDescent::* member> double descent_parameter(Scheme& scheme) {
  return scheme.descent.value_or(SteepestDescent{}).*member;
}

void add_schemes(Registry& registry) {
  ClassBuilder<Scheme>(registry, {"VelocityVerlet", "integrator", "The velocity Verlet scheme."})
      .constructor<>({});

  Range const range{.lowest = 0, .refusal = ErrorKind::invalid_argument};
  Field const f_max{"f_max", "A run ends once all forces are below this.", range};
  Field const gamma{"gamma", "The displacement per force.", range};
  Field const longest{"max_displacement", "The longest move of a coordinate in a step.", range};
  ClassBuilder<Scheme>(registry,
                       {"SteepestDescent", "integrator", "Moves each particle along its force."})
      .constructor<double, double, double>({f_max, gamma, longest})
      .read_only(f_max, &descent_parameter<&SteepestDescent::f_max>)
      .read_only(gamma, &descent_parameter<&SteepestDescent::gamma>)
      .read_only(longest, &descent_parameter<&SteepestDescent::max_displacement>);
}

}  // namespace

void add_integrate_classes(Registry& registry) {
  using Self = IntegratorHandle;
  add_schemes(registry);

  Field const scheme{"integrator", "The active scheme."};
  ClassBuilder<Self> builder(registry, {"IntegratorHandle", "", "Advances a System in time."});
  add_clock_parameters(builder);
  builder
      .constructor<std::shared_ptr<System>, std::shared_ptr<Scheme>>(
          {{"system", "The owner."}, scheme})
      .parameter(scheme, &Self::scheme, &Self::set_scheme)
      .method(
          {"run",
           "Takes steps. Steepest descent returns how many it took before it converged.",
           Dispatch::collective,
           {{"steps", "How many; 0 only brings the forces up to date.", non_negative, 1},
            {"recalc_forces", "Evaluate the forces first, even if they are current.", {}, false},
            {"reuse_forces", "Start from the stored forces, even if they are stale.", {}, false}}},
          &Self::run);
}

}  // namespace doppio::script
