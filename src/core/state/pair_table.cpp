#include "state/pair_table.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

#include <algorithm>
#include <set>

namespace doppio {
namespace {

PairTable::Types ordered(int type_a, int type_b) {
  for (int const type : {type_a, type_b}) {
    if (type < 0 || type > limits::highest_type) {
      fail(ErrorKind::invalid_value, "a particle type must be between 0 and ", limits::highest_type,
           ", got ", type);
    }
  }
  return std::minmax(type_a, type_b);
}

}  // namespace

void PairTable::set(int type_a, int type_b, Kept<PairPotential> const& potential) {
  auto const key = ordered(type_a, type_b);
  if (!entries_.contains(key)) {
    auto const new_types = std::ranges::count_if(
        std::set{type_a, type_b}, [&](int type) { return !entries_of_type_.contains(type); });
    if (std::ssize(entries_of_type_) + new_types > limits::interacting_types) {
      fail(ErrorKind::invalid_value, "at most ", limits::interacting_types,
           " particle types can have pair potentials");
    }
    for (int const type : {type_a, type_b}) ++entries_of_type_[type];
  }
  auto& potentials = entries_[key];
  auto const place =
      std::ranges::lower_bound(potentials, potential.index(), {}, &Kept<PairPotential>::index);
  if (place != potentials.end() && place->index() == potential.index()) {
    *place = potential;
  } else {
    potentials.insert(place, potential);
  }
}

void PairTable::unset(int type_a, int type_b, std::size_t kind) {
  auto const entry = entries_.find(ordered(type_a, type_b));
  if (entry == entries_.end()) return;
  std::erase_if(entry->second, [&](auto const& potential) { return potential.index() == kind; });
  if (!entry->second.empty()) return;
  entries_.erase(entry);
  for (int const type : {type_a, type_b}) {
    if (--entries_of_type_[type] == 0) entries_of_type_.erase(type);
  }
}

std::span<Kept<PairPotential> const> PairTable::between(int type_a, int type_b) const {
  auto const entry = entries_.find(ordered(type_a, type_b));
  if (entry == entries_.end()) return {};
  return entry->second;
}

double PairTable::longest_range() const {
  double longest = -1;
  for (auto const& [types, potentials] : entries_) {
    for (auto const& potential : potentials) longest = std::max(longest, range_of(*potential));
  }
  return longest;
}

bool acts(PairPotential const& potential) {
  return std::visit([](auto const& formula) { return formula.acts(); }, potential);
}

}  // namespace doppio
