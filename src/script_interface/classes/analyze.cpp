#include "analysis/minimum_distance.hpp"
#include "base/error.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/classes/terms.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace doppio::script {
namespace {

class Analysis final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  List energy() const {
    Terms const terms = measure(Quantity::energy);
    return report(terms, Array::copy_of<double>(terms.values()));
  }

  List pressure() const {
    Terms const terms = measure(Quantity::virial);
    std::vector<double> pressures;
    for (auto rest = terms.values(); !rest.empty(); rest = rest.subspan(9)) {
      pressures.push_back((rest[0] + rest[4] + rest[8]) / (3 * state().box->volume()));
    }
    return report(terms, Array::copy_of<double>(pressures));
  }

  List pressure_tensor() const {
    Terms const terms = measure(Quantity::virial);
    Array tensors = Array::copy_of<double>(terms.values(), {terms.keys().size(), 3, 3});
    for (double& component : tensors.writable<double>()) component /= state().box->volume();
    return report(terms, tensors);
  }

  double min_dist(Value const& p1, Value const& p2) const {
    TypeFilter const first = filter(p1, "p1");
    TypeFilter const second = filter(p2, "p2");
    if (first.has_value() != second.has_value()) {
      fail(ErrorKind::invalid_value, "min_dist() takes both p1 and p2, or neither");
    }
    return minimum_distance(state(), simulation().ranks(), first, second);
  }

 private:
  Terms measure(Quantity quantity) const {
    return {simulation().measure(quantity), *state().bond_table};
  }

  List report(Terms const& terms, Array const& values) const {
    return {system().type_count, terms.keys(), values};
  }

  TypeFilter filter(Value const& types, char const* name) const {
    if (auto const* text = types.as_if<std::string>(); text != nullptr && *text == "default") {
      return std::nullopt;
    }
    Field field{name, "", {.lowest = 0, .highest = system().type_count - 1.0}};
    Codec<std::vector<int>>::declare(field);
    return decode<std::vector<int>>(field.admit(types));
  }
};

}  // namespace

void add_analyze_classes(Registry& registry) {
  std::string const layout = " as [number of types, keys, values].";
  part_class<Analysis>(registry, "Analysis", "Measurements of the present state.")
      .method({"energy", "The terms of the energy" + layout, Dispatch::collective},
              &Analysis::energy)
      .method({"pressure", "The terms of the pressure" + layout, Dispatch::collective},
              &Analysis::pressure)
      .method(
          {"pressure_tensor", "The terms of the pressure tensor" + layout, Dispatch::collective},
          &Analysis::pressure_tensor)
      .method({"min_dist",
               "The shortest distance between two particles; infinite if there are not two.",
               Dispatch::collective,
               {{"p1", "A list of the types that one may have.", {}, "default"},
                {"p2", "A list of the types that the other may have.", {}, "default"}}},
              &Analysis::min_dist);
}

}  // namespace doppio::script
