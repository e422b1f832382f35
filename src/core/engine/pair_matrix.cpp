#include "engine/pair_matrix.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace doppio {

std::optional<TwelveSix> PairMatrix::Entry::twelve_six() const {
  auto const radial = std::ranges::count_if(potentials, [](PairPotential const& potential) {
    return std::visit([]<class Formula>(Formula const&) { return is_radial<Formula>; }, potential);
  });
  if (radial == 0) return TwelveSix();
  if (radial > 1) return std::nullopt;
  // In the registry's order, which the entry keeps, the radial ones come first.
  return std::visit(
      [](auto const& formula) -> std::optional<TwelveSix> {
        if constexpr (requires { formula.twelve_six(); }) {
          if (formula.is_twelve_six()) return formula.twelve_six();
        }
        return std::nullopt;
      },
      potentials.front());
}

PairMatrix PairMatrix::of_one_class() {
  PairMatrix matrix;
  matrix.types_ = matrix.class_of_type_ = {0};
  matrix.entry_of_pair_.assign(4, 0);
  return matrix;
}

PairMatrix::PairMatrix(PairTable const& table, std::function<bool(int)> const& includes,
                       Transport const& transport) {
  std::map<PairTable::Types, Entry> found;
  for (auto const& [pair, potentials] : table.entries()) {
    if (includes && !(includes(pair.first) && includes(pair.second))) continue;
    for (auto const& potential : potentials) {
      if (!acts(*potential)) continue;
      Entry& entry = found[pair];
      entry.potentials.push_back(*potential);
      entry.range = std::max(entry.range, range_of(*potential));
    }
  }
  for (Species const& species : transport.species) {
    for (Flux const& flux : species.fluxes) {
      Entry& entry = found[std::minmax(flux.from, flux.to)];
      entry.range = std::max(entry.range, flux.cutoff);
    }
  }

  std::set<int> types;
  std::vector<PairTable::Types> types_of_entry{{}};
  for (auto& [pair, entry] : found) {
    longest_range_ = std::max(longest_range_, entry.range);
    if (auto const* const formula = entry.find<ExpressionPair>())
      properties_ |= formula->properties;
    types.insert({pair.first, pair.second});
    types_of_entry.push_back(pair);
    entries_.push_back(std::move(entry));
  }

  types_.assign(types.begin(), types.end());
  class_of_type_.assign(types_.empty() ? 0 : types_.back() + 1, inert());
  for (int type_class = 0; type_class < classes(); ++type_class) {
    class_of_type_[types_[type_class]] = type_class;
  }

  std::size_t const side = types_.size() + 1;
  entry_of_pair_.assign(side * side, 0);
  for (int entry = 1; entry < std::ssize(entries_); ++entry) {
    int const a = class_of(types_of_entry[entry].first);
    int const b = class_of(types_of_entry[entry].second);
    entry_of_pair_[a * side + b] = entry_of_pair_[b * side + a] = entry;
  }
}

}  // namespace doppio
