#include "script_interface/classes/terms.hpp"

#include <algorithm>
#include <utility>

namespace doppio::script {
namespace {

bool is_zero(std::span<double const> term) {
  return std::ranges::all_of(term, [](double value) { return value == 0; });
}

bool is_same_key(Value const& a, Value const& b) {
  if (a.kind() != b.kind()) return false;
  if (auto const* text = a.as_if<std::string>()) return *text == b.as<std::string>();
  if (auto const* number = a.as_if<std::int64_t>()) return *number == b.as<std::int64_t>();
  return std::ranges::equal(a.as<List>(), b.as<List>(), is_same_key);
}

}  // namespace

Terms::Terms(Measurement const& measurement, BondTable const& bonds) : width_(measurement.width()) {
  Row const total = add_key("total");
  Row const kinetic = add_key("kinetic");
  add(measurement[Measurement::kinetic_term], {total, kinetic, add_key("kinetic_lin")});
  add(measurement[Measurement::rotation_term], {total, kinetic, add_key("kinetic_rot")});

  Row const bonded = add_key("bonded");
  for (std::size_t slot = 0; slot < bonds.entries().size(); ++slot) {
    Row const own = add_key(List{"bonded", bonds.entries()[slot].id});
    add(measurement[Measurement::bond_term(slot)], {total, bonded, own});
  }
  add_pair_terms(measurement, total);

  add(measurement[Measurement::field_term], {total, add_key("external_fields")});
  add(measurement[Measurement::site_term],
      {total, add_key("virtual_sites"), add_key(List{"virtual_sites", 0})});

  Row const coulomb = add_key("coulomb");
  add(measurement[Measurement::near_coulomb_term], {total, coulomb, add_key(List{"coulomb", 0})});
  add(measurement[Measurement::far_coulomb_term], {total, coulomb, add_key(List{"coulomb", 1})});

  // Scripts may read these, although there are no dipoles.
  add_key("dipolar");
  for (int const part : {0, 1}) add_key(List{"dipolar", part});
}

std::optional<std::size_t> Terms::find(Value const& key) const {
  for (Row row = 0; row < keys_.size(); ++row) {
    if (is_same_key(keys_[row], key)) return row;
  }
  return std::nullopt;
}

Terms::Row Terms::add_key(Value key) {
  keys_.push_back(std::move(key));
  values_.resize(values_.size() + width_);
  return keys_.size() - 1;
}

void Terms::add(std::span<double const> term, std::initializer_list<Row> rows) {
  for (Row const row : rows) {
    for (std::size_t k = 0; k < width_; ++k) values_[row * width_ + k] += term[k];
  }
}

void Terms::add_pair_terms(Measurement const& measurement, Row total) {
  Row const all = add_key("non_bonded");
  Row const all_intra = add_key("non_bonded_intra");
  Row const all_inter = add_key("non_bonded_inter");
  auto const types = measurement.types();
  for (int a = 0; a < std::ssize(types); ++a) {
    for (int b = a; b < std::ssize(types); ++b) {
      auto const intra = measurement[measurement.pair_term(a, b, true)];
      auto const inter = measurement[measurement.pair_term(a, b, false)];
      if (is_zero(intra) && is_zero(inter)) continue;
      auto const [low, high] = std::minmax(types[a], types[b]);
      Row const pair = add_key(List{"non_bonded", low, high});
      add(intra, {total, all, all_intra, pair, add_key(List{"non_bonded_intra", low, high})});
      add(inter, {total, all, all_inter, pair, add_key(List{"non_bonded_inter", low, high})});
    }
  }
}

}  // namespace doppio::script
