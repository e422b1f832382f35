#include "script_interface/classes/topology.hpp"

#include "base/error.hpp"
#include "script_interface/classes/core_types.hpp"
#include "script_interface/classes/particle_ids.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace doppio::script {
namespace {

template <class Ids>
Bond make_bond(BondRegistry const& registry, int id, ParticleId holder, Ids const& partners) {
  int const wanted = partner_count(*registry.at(id)->potential);
  if (std::ssize(partners) != wanted) {
    fail(ErrorKind::invalid_value, "this bond takes ", wanted,
         wanted == 1 ? " partner" : " partners", ", not ", partners.size());
  }
  Bond bond{.id = id, .holder = holder};
  std::ranges::copy(partners, std::begin(bond.partners));
  return bond;
}

List const& as_list(Value const& value, std::string_view name) {
  if (value.kind() != ValueKind::list) {
    fail(ErrorKind::invalid_argument, name, " must be a list, not ", describe(value));
  }
  return value.as<List>();
}

List const& list_of_length(Value const& value, std::size_t length, std::string_view name) {
  List const& list = as_list(value, name);
  if (list.size() != length) {
    fail(ErrorKind::invalid_argument, name, " needs ", length, " entries, not ", list.size());
  }
  return list;
}

ParticleIds partners_in(Value const& value, std::string_view name) {
  return ParticleIds(to_array(value, Dtype::integer, name));
}

}  // namespace

std::vector<Bond> Topology::bonds_from(Value const& bond, Value const& rows) const {
  int const id = registry_->id_of(bond);
  Array const array = to_array(rows, Dtype::integer, "ids");
  if (array.size() == 0) return {};
  if (array.shape().size() != 2) {
    fail(ErrorKind::invalid_argument, "ids must have a row for each bond, not the shape ",
         to_text(array.shape()));
  }
  id_range.check(array, "a particle id");
  std::size_t const width = array.shape().back();
  std::vector<Bond> bonds;
  bonds.reserve(array.shape().front());
  for (auto rest = array.elements<std::int64_t>(); !rest.empty(); rest = rest.subspan(width)) {
    bonds.push_back(
        make_bond(*registry_, id, static_cast<ParticleId>(rest[0]), rest.subspan(1, width - 1)));
  }
  return bonds;
}

Value Topology::bonds_of(ParticleId id) const {
  List held;
  for (Bond const& bond : directory_->bonds_held_by(id)) {
    List entry(1, registry_->object_or_id(bond.id));
    for (int k = 0; k < bond.partner_count(); ++k) entry.emplace_back(bond.partners[k]);
    held.emplace_back(std::move(entry));
  }
  return held;
}

void Topology::replace_bonds(Ids ids, Value const& lists) const {
  List const& each = list_of_length(lists, ids.size(), "bonds");
  for (std::size_t k = 0; k < ids.size(); ++k) {
    std::vector<Bond> bonds;
    for (Value const& item : as_list(each[k], "a particle's bonds")) {
      List const& bond = list_of_length(item, 2, "a bond");
      bonds.push_back(make_bond(*registry_, registry_->id_of(bond[0]), ids[k],
                                partners_in(bond[1], "a bond's list of partners").span()));
    }
    directory_->replace_bonds_held_by(ids[k], bonds);
  }
}

void Topology::replace_exclusions(Ids ids, Value const& lists) const {
  List const& each = list_of_length(lists, ids.size(), "exclusions");
  for (ParticleId const id : ids) directory_->replace_exclusions(id, {});
  for (std::size_t k = 0; k < ids.size(); ++k) {
    ParticleIds const partners = partners_in(each[k], "exclusions");
    for (ParticleId const other : partners.span()) {
      if (!std::ranges::binary_search(directory_->exclusions(ids[k]), other)) {
        directory_->add_exclusion(ids[k], other);
      }
    }
  }
}

}  // namespace doppio::script
