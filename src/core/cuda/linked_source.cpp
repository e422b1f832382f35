#include "cuda/linked_source.hpp"

#include "base/error.hpp"
#include "physics/expression_steps.hpp"

#include <array>

namespace doppio::cuda {
namespace {

constexpr char const* preamble = R"(
extern "C" __device__ double property_of(void const* all, int i, int property, double fallback);
template <class Real> __device__ Real raised(Real x, Real exponent) {
  if (fabs(exponent) > 1024 || exponent != floor(exponent)) return pow(x, exponent);
  Real product = 1;
  if (exponent < 0) x = 1 / x;
  for (int rest = fabs(exponent); rest > 0; rest /= 2) {
    if (rest % 2 == 1) product *= x;
    x *= x;
  }
  return product;
}
)";

constexpr char const* entry_points = R"(
extern "C" __device__ float force_in_float(float const* row, float r, float per_r, void const* all,
                                           int i, int j) {
  return force(row, r, per_r, all, i, j);
}
extern "C" __device__ double force_in_double(double const* row, double r, double per_r,
                                             void const* all, int i, int j) {
  return force(row, r, per_r, all, i, j);
}
)";

std::string text_of(ExpressionStep const& step) {
  if (step.operation == Operation::reciprocal && step.a == 0) return "per_r";
  std::string const a = concat("v[", step.a, ']');
  std::string const b =
      step.reads_constant() ? concat("row[", step.b + 2, ']') : concat("v[", step.b, ']');
  // In the order of Operation.
  std::array const texts{b,
                         concat(a, " + ", b),
                         concat(a, " * ", b),
                         concat("raised(", a, ", ", b, ')'),
                         concat(a, " + ", b),
                         concat(a, " * ", b),
                         concat(a, " < ", b, " ? ", b, " : ", a),
                         concat("1 / ", a),
                         concat("sqrt(", a, ')'),
                         concat("exp(", a, ')'),
                         concat("log(", a, ')'),
                         concat("sin(", a, ')'),
                         concat("cos(", a, ')'),
                         concat(a, " > 0"),
                         concat("property_of(all, i, ", step.a, ", ", b, ')'),
                         concat("property_of(all, j, ", step.a, ", ", b, ')')};
  static_assert(std::tuple_size_v<decltype(texts)> ==
                static_cast<std::size_t>(Operation::of_second) + 1);
  return texts.at(static_cast<std::size_t>(step.operation));
}

}  // namespace

std::string linked_source(LinkedShape const& shape) {
  std::string source =
      concat(preamble,
             "template <class Real> __device__ Real force(Real const* row, Real r, Real per_r,\n",
             "    void const* all, int i, int j) {\n", "  Real v[", Registers::count, "] = {r};\n");
  for (std::size_t number = 0; number < shape.programs.size(); ++number) {
    Samples const& program = shape.programs[number];
    bool const is_last = number + 1 == shape.programs.size();
    source += is_last ? "  {\n" : concat("  if (row[1] == ", number, ") {\n");
    for (std::size_t k = 0; k < program.size; k += 4) {
      auto const step = ExpressionStep::at(program.data + k);
      source += concat("    v[", step.target, "] = ", text_of(step), ";\n");
    }
    source += concat("    return v[", Registers::force, "];\n  }\n");
  }
  source += concat('}', entry_points);
  for (auto const& [name, holds] : {std::pair{"pairs_are_alike", shape.pairs_are_alike},
                                    {"has_twelve_six", shape.has_twelve_six},
                                    {"has_unlinked_pairs", shape.has_unlinked_pairs}}) {
    source += concat("extern \"C\" __device__ bool ", name, "() { return ",
                     holds ? "true" : "false", "; }\n");
  }
  return source;
}

}  // namespace doppio::cuda
