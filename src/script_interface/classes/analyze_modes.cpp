#include "analysis/hessian.hpp"
#include "script_interface/classes/analyze.hpp"
#include "script_interface/classes/sparse.hpp"
#include "script_interface/object/given_arguments.hpp"
#include "sparse/operator.hpp"

namespace doppio::script {
namespace {

sparse::Matrix assemble(Analysis& self, List const& arguments) {
  return hessian(self.settled(), self.ranks(),
                 decode<bool>(arguments[0]) ? Weighting::mass : Weighting::none);
}

List normal_modes(Analysis& self, Context const& call, int count, double tolerance,
                  int most_iterations) {
  auto const context = sparse_context_of(self.system());
  auto const matrix =
      std::make_shared<sparse::Matrix>(hessian(self.settled(), self.ranks(), Weighting::mass));
  if (!self.ranks().is_root()) return {};
  sparse::Operator weighted(matrix, {}, context ? context->shared_core() : nullptr);
  auto const [values, vectors] =
      weighted.lowest_eigenpairs({count, tolerance, most_iterations, call.interrupted});

  auto const size = static_cast<std::size_t>(matrix->size());
  Array modes(Dtype::real, {size, values.size()});
  auto const elements = modes.writable<double>();
  for (std::size_t k = 0; k < elements.size(); ++k)
    elements[k] = vectors[k % values.size() * size + k / values.size()];
  return {encode(values), std::move(modes)};
}

}  // namespace

void add_mode_methods(ClassBuilder<Analysis>& builder) {
  add_operator_method(
      builder, "hessian",
      "The second derivatives of the short-range and bonded energy, as a sparse Operator of size "
      "3N: x, y and z of each particle, by ascending id.",
      {field_of<bool>("mass_weighted", "Divides each row and column by the root of its mass.", {},
                      false)},
      &assemble);
  sparse::EigenRequest const usual;
  std::vector<Field> const request{
      {"k", "How many.", {.lowest = 1}},
      {"tolerance", "For each residual, relative to the norm of the Hessian.", positive,
       usual.tolerance},
      {"max_iterations", "After these it gives up.", {.lowest = 1}, usual.most_iterations}};
  builder
      .method({"normal_modes",
               "A list of the lowest eigenvalues of the mass-weighted Hessian, and of a matrix "
               "whose columns are the modes.",
               Dispatch::collective, request},
              &normal_modes)
      .method({"_solves_modes_on_device", "Also checks the arguments, for a solver of Python's.",
               Dispatch::collective, request},
              [](Analysis& self, int /*count*/, double /*tolerance*/, int /*most_iterations*/) {
                return sparse_context_of(self.system()) != nullptr;
              });
}

}  // namespace doppio::script
