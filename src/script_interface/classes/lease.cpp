#include "script_interface/classes/properties.hpp"
#include "script_interface/classes/registry.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace doppio::script {
namespace {

Record describe_rows(Property const& property, SharedRows const& rows) {
  List shape{rows.count};
  if (rows.width > 1) shape.emplace_back(rows.width);
  return {{"address", reinterpret_cast<std::uintptr_t>(rows.memory.get())},
          {"shape", std::move(shape)},
          {"dtype", rows.is_real ? "float64" : "int32"},
          {"device", rows.device < 0 ? Value() : Value(rows.device)},
          {"stream", rows.stream},
          {"readonly", !property.is_writable()}};
}

class LeaseObject final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  List open(List const& names) {
    if (!lent_.rows.empty()) fail(ErrorKind::invalid_state, "a lease can be opened only once");
    if (names.empty()) fail(ErrorKind::invalid_argument, "a lease needs the name of a property");
    std::vector<Property> properties;
    for (Value const& given : names) {
      auto const name = admitted<std::string>(given, "each of the names");
      if (std::ranges::count(properties, name, &Property::name) > 0)
        fail(ErrorKind::invalid_value, "'", name, "' is named twice");
      properties.push_back(property_named(system(), name));
    }
    open_ = system().current().lend(std::move(properties));
    lent_ = *open_;
    List arrays;
    for (std::size_t k = 0; k < lent_.rows.size(); ++k)
      arrays.emplace_back(describe_rows(lent_.properties[k], lent_.rows[k]));
    return arrays;
  }

  void close(bool keeps) {
    if (!std::exchange(open_, nullptr)) fail(ErrorKind::invalid_state, "this lease is not open");
    if (keeps) system().note_type(simulation().take_back(lent_));
  }

 private:
  std::shared_ptr<Lease> open_;
  Lease lent_;  ///< keeps the memory for as long as this lives
};

}  // namespace

void add_lease_classes(Registry& registry) {
  using Self = LeaseObject;
  ClassBuilder<Self>(registry,
                     {.name = "Lease",
                      .help = "Whole columns as arrays, which last as long as this object.",
                      .is_transient = true})
      .constructor<std::shared_ptr<System>>({{"system", "Whose particles."}})
      .method({"open",
               "For each name the address, shape, dtype, device and stream of an array that has a "
               "row for each particle, by ascending id. The particles cannot change until `close`.",
               Dispatch::collective,
               {{"names", "Properties of the particles, 'species.NAME' or 'parameters.NAME'."}}},
              &Self::open)
      .method({"close",
               "Ends the lease.",
               Dispatch::collective,
               {{"keep",
                 "Whether to write the rows that have changed: all, or none if one is bad.",
                 {},
                 true}}},
              &Self::close);
}

}  // namespace doppio::script
