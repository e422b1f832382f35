#include "script_interface/classes/bond_registry.hpp"

#include "base/error.hpp"
#include "script_interface/object/layout.hpp"

#include <algorithm>
#include <limits>

namespace doppio::script {

void BondRegistry::check(int id, BondObject const& bond) const {
  if (id == std::numeric_limits<int>::max()) fail(ErrorKind::invalid_value, "bond id too high");
  BondTable trial;
  if (placeholders_.contains(id)) {
    int const partners = partner_count(*at(id)->potential);
    if (partner_count(*bond.potential) != partners) {
      fail(ErrorKind::invalid_value, "bond ", id, " joins ", partners + 1, " particles, and a ",
           bond.class_info().name, " does not");
    }
  } else if (bonds_.contains(id)) {
    trial.set(id, at(id)->potential);
  }
  trial.set(id, bond.potential);
}

void BondRegistry::set(BondTable& table, int id, std::shared_ptr<BondObject> const& bond) {
  if (placeholders_.contains(id)) remove(table, id);
  table.set(id, bond->potential);
  if (bond->placeholder) placeholders_.insert(id);
  bonds_[id] = bond;
  bond->latest_id = id;
  // Particles may still hold a removed id, and must not find another potential under it.
  next_id_ = std::max(next_id_, id + 1);
}

void BondRegistry::remove(BondTable& table, int id) {
  table.remove(id);
  bonds_.erase(id);
  placeholders_.erase(id);
}

void BondRegistry::clear(BondTable& table) {
  table.clear();
  *this = {};
}

void BondRegistry::refuse_placeholders() const {
  if (placeholders_.empty()) return;
  std::string names;
  for (int const id : placeholders_) {
    auto const [kind, name] = at(id)->placeholder.value_or(BondObject::Placeholder());
    names +=
        concat(names.empty() ? "" : ", ", "bonded_inter[", id, "] (", kind, " type ", name, ")");
  }
  fail(ErrorKind::simulation, "these are still placeholders; assign a potential to each: ", names);
}

std::vector<int> BondRegistry::ids() const {
  std::vector<int> all;
  all.reserve(bonds_.size());
  for (auto const& [id, bond] : bonds_) all.push_back(id);
  return all;
}

std::shared_ptr<BondObject> const& BondRegistry::at(int id) const {
  auto const found = bonds_.find(id);
  if (found == bonds_.end()) fail(ErrorKind::invalid_value, "bonded_inter has no bond ", id);
  return found->second;
}

int BondRegistry::id_of(Value const& bond) const {
  if (bond.kind() != ValueKind::object) {
    int const id = admitted<int>(bond, "a bond, if it is not a bond object,");
    at(id);
    return id;
  }
  auto const object = decode<std::shared_ptr<BondObject>>(bond);
  auto found = bonds_.find(object->latest_id);
  if (found == bonds_.end() || found->second != object) {
    found = std::ranges::find_if(bonds_, [&](auto const& entry) { return entry.second == object; });
  }
  if (found == bonds_.end()) {
    fail(ErrorKind::invalid_state, "add the ", object->class_info().name,
         " to this System's bonded_inter first");
  }
  return found->first;
}

Value BondRegistry::object_or_id(int id) const {
  auto const found = bonds_.find(id);
  return found == bonds_.end() ? Value(id) : encode(found->second);
}

}  // namespace doppio::script
