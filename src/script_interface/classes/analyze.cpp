#include "script_interface/classes/analyze.hpp"
#include "analysis/minimum_distance.hpp"
#include "analysis/pair_queries.hpp"
#include "base/error.hpp"
#include "script_interface/classes/observables.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/terms.hpp"
#include "script_interface/object/warnings.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {
namespace {

Terms measure(Analysis& self, Quantity quantity, bool removes_flow) {
  Simulation& simulation = self.system().reviewed();
  Terms terms(removes_flow ? simulation.surveyed(
                                 [&](Survey& survey) { return survey.measure(quantity, true); })
                           : simulation.measure(quantity),
              *self.state().bond_table);
  if (quantity == Quantity::virial && self.state().solver->p3m.slab && self.ranks().is_root()) {
    warn("ELC has no pressure, so the Coulomb terms are zero");
  }
  return terms;
}

/// Such a term exists for all types in use, although Terms leaves it out while it is zero.
bool is_pair_key(Value const& key, int type_count) {
  auto const* parts = key.as_if<List>();
  if (parts == nullptr || parts->size() != 3) return false;
  auto const* name = (*parts)[0].as_if<std::string>();
  auto const* low = (*parts)[1].as_if<std::int64_t>();
  auto const* high = (*parts)[2].as_if<std::int64_t>();
  return name != nullptr && low != nullptr && high != nullptr &&
         (*name == "non_bonded" || *name == "non_bonded_intra" || *name == "non_bonded_inter") &&
         0 <= *low && *low <= *high && *high < type_count;
}

/// `values` has a row for each term.
Value report(Analysis& self, Terms const& terms, Array const& values, Value const& key) {
  int const type_count = self.system().type_count;
  if (key.is_none()) return List{type_count, terms.keys(), values};
  auto const row = terms.find(key);
  if (!row && !is_pair_key(key, type_count)) {
    fail(ErrorKind::invalid_value, describe(key), " is not the key of a term");
  }
  Array term(Dtype::real, Shape(values.shape().begin() + 1, values.shape().end()));
  auto const numbers = term.writable<double>();
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    numbers[k] = row ? values.elements<double>()[*row * numbers.size() + k] : 0;
  }
  return unwrap_scalar(std::move(term));
}

Value energy(Analysis& self, Value const& key, bool removes_flow) {
  Terms const terms = measure(self, Quantity::energy, removes_flow);
  return report(self, terms, Array::copy_of<double>(terms.values()), key);
}

Value pressure(Analysis& self, Value const& key, bool removes_flow) {
  Terms const terms = measure(self, Quantity::virial, removes_flow);
  std::vector<double> pressures;
  for (auto rest = terms.values(); !rest.empty(); rest = rest.subspan(9)) {
    pressures.push_back((rest[0] + rest[4] + rest[8]) / (3 * self.state().box->volume()));
  }
  return report(self, terms, Array::copy_of<double>(pressures), key);
}

Value pressure_tensor(Analysis& self, Value const& key, bool removes_flow) {
  Terms const terms = measure(self, Quantity::virial, removes_flow);
  Array tensors = Array::copy_of<double>(terms.values(), {terms.keys().size(), 3, 3});
  for (double& component : tensors.writable<double>()) component /= self.state().box->volume();
  return report(self, terms, tensors, key);
}

double min_dist(Analysis& self, Value const& p1, Value const& p2) {
  auto const filter = [&](Value const& types, char const* name) {
    auto const* const text = types.as_if<std::string>();
    return text != nullptr && *text == "default" ? TypeFilter() : self.types_in(types, name);
  };
  TypeFilter const first = filter(p1, "p1");
  TypeFilter const second = filter(p2, "p2");
  if (first.has_value() != second.has_value()) {
    fail(ErrorKind::invalid_value, "min_dist() takes both p1 and p2, or neither");
  }
  return minimum_distance(self.settled(), self.ranks(), first, second);
}

Array friction_stress(Analysis& self) {
  return Array::copy_of<double>(
      self.system().current().surveyed(std::mem_fn(&Survey::friction_stress)), {3, 3});
}

double temperature(Analysis& self, bool removes_flow) {
  return self.system().current().surveyed(
      [&](Survey& survey) { return survey.temperature(removes_flow); });
}

Array calculate(Analysis& self, std::shared_ptr<ObservableObject> const& observable) {
  Sample sample = observable->calculate(observable->measures() ? self.system().reviewed()
                                                               : self.system().current());
  if (!self.ranks().is_root()) return {Dtype::real, {0}};
  return Array::copy_of<double>(sample.values, {sample.shape.begin(), sample.shape.end()});
}

}  // namespace

void add_analyze_classes(Registry& registry) {
  constexpr Dispatch collective = Dispatch::collective;
  std::string const layout = ", or all as [number of types, keys, values].";
  Field const key{"key", "Such as 'total', ['bonded', 0] or ['non_bonded', 0, 1].", {}, Value()};
  Field const flow{"remove_flow",
                   "Takes velocities relative to the profile of the shear, and to the drift.",
                   {},
                   false};
  auto builder = part_class<Analysis>(registry, "Analysis", "Measurements of the present state.");
  builder.method({"energy", "One term of the energy" + layout, collective, {key, flow}}, &energy)
      .method({"pressure", "One term of the pressure" + layout, collective, {key, flow}}, &pressure)
      .method(
          {"pressure_tensor", "One term of the pressure tensor" + layout, collective, {key, flow}},
          &pressure_tensor)
      .method({"temperature",
               "kT, from the translation of all but the virtual sites.",
               collective,
               {flow}},
              &temperature)
      .method({"dpd_stress", "The stress tensor of the friction of DPD, without its noise.",
               collective},
              &friction_stress)
      .method({"calculate",
               "The present value of an observable.",
               collective,
               {{"observable", "Any."}}},
              &calculate)
      .method({"min_dist",
               "The shortest distance between two particles; infinite if there are not two.",
               collective,
               {{"p1", "A list of the types that one may have.", {}, "default"},
                {"p2", "A list of the types that the other may have.", {}, "default"}}},
              &min_dist);
  add_structure_methods(builder);
  add_mode_methods(builder);
}

}  // namespace doppio::script
