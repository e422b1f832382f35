#include "analysis/minimum_distance.hpp"
#include "analysis/pair_queries.hpp"
#include "base/error.hpp"
#include "script_interface/classes/particle_ids.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/classes/terms.hpp"
#include "script_interface/object/warnings.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {
namespace {

class Analysis final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  Value energy(Value const& key) const {
    Terms const terms = measure(Quantity::energy);
    return report(terms, Array::copy_of<double>(terms.values()), key);
  }

  Value pressure(Value const& key) const {
    Terms const terms = measure(Quantity::virial);
    std::vector<double> pressures;
    for (auto rest = terms.values(); !rest.empty(); rest = rest.subspan(9)) {
      pressures.push_back((rest[0] + rest[4] + rest[8]) / (3 * state().box->volume()));
    }
    return report(terms, Array::copy_of<double>(pressures), key);
  }

  Value pressure_tensor(Value const& key) const {
    Terms const terms = measure(Quantity::virial);
    Array tensors = Array::copy_of<double>(terms.values(), {terms.keys().size(), 3, 3});
    for (double& component : tensors.writable<double>()) component /= state().box->volume();
    return report(terms, tensors, key);
  }

  double min_dist(Value const& p1, Value const& p2) const {
    TypeFilter const first = filter(p1, "p1");
    TypeFilter const second = filter(p2, "p2");
    if (first.has_value() != second.has_value()) {
      fail(ErrorKind::invalid_value, "min_dist() takes both p1 and p2, or neither");
    }
    return minimum_distance(system().current().settled_state(), simulation().ranks(), first,
                            second);
  }

  Array friction_stress() const {
    return Array::copy_of<double>(
        dpd_stress(system().current().settled_state(), simulation().ranks()), {3, 3});
  }

 private:
  Terms measure(Quantity quantity) const {
    Terms terms(system().reviewed().measure(quantity), *state().bond_table);
    if (quantity == Quantity::virial && state().solver->p3m.slab &&
        simulation().ranks().is_root()) {
      warn("ELC has no pressure, so the Coulomb terms are zero");
    }
    return terms;
  }

  /// `values` has a row for each term.
  Value report(Terms const& terms, Array const& values, Value const& key) const {
    if (key.is_none()) return List{system().type_count, terms.keys(), values};
    auto const row = terms.find(key);
    if (!row && !is_pair_key(key)) {
      fail(ErrorKind::invalid_value, describe(key), " is not the key of a term");
    }
    Array term(Dtype::real, Shape(values.shape().begin() + 1, values.shape().end()));
    auto const numbers = term.writable<double>();
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      numbers[k] = row ? values.elements<double>()[*row * numbers.size() + k] : 0;
    }
    return unwrap_scalar(std::move(term));
  }

  /// Such a term exists for all types in use, although Terms leaves it out while it is zero.
  bool is_pair_key(Value const& key) const {
    auto const* parts = key.as_if<List>();
    if (parts == nullptr || parts->size() != 3) return false;
    auto const* name = (*parts)[0].as_if<std::string>();
    auto const* low = (*parts)[1].as_if<std::int64_t>();
    auto const* high = (*parts)[2].as_if<std::int64_t>();
    return name != nullptr && low != nullptr && high != nullptr &&
           (*name == "non_bonded" || *name == "non_bonded_intra" || *name == "non_bonded_inter") &&
           0 <= *low && *low <= *high && *high < system().type_count;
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
  std::string const layout = ", or all as [number of types, keys, values].";
  Field const key{"key", "Such as 'total', ['bonded', 0] or ['non_bonded', 0, 1].", {}, Value()};
  part_class<Analysis>(registry, "Analysis", "Measurements of the present state.")
      .method({"energy", "One term of the energy" + layout, Dispatch::collective, {key}},
              &Analysis::energy)
      .method({"pressure", "One term of the pressure" + layout, Dispatch::collective, {key}},
              &Analysis::pressure)
      .method({"pressure_tensor",
               "One term of the pressure tensor" + layout,
               Dispatch::collective,
               {key}},
              &Analysis::pressure_tensor)
      .method({"dpd_stress", "The stress tensor of the friction of DPD, without its noise.",
               Dispatch::collective},
              &Analysis::friction_stress)
      .method({"min_dist",
               "The shortest distance between two particles; infinite if there are not two.",
               Dispatch::collective,
               {{"p1", "A list of the types that one may have.", {}, "default"},
                {"p2", "A list of the types that the other may have.", {}, "default"}}},
              &Analysis::min_dist);
}

}  // namespace doppio::script
