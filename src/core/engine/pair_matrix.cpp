#include "engine/pair_matrix.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace doppio {

Radial<double> PairMatrix::Entry::operator()(double r) const {
  Radial<double> sum{0, 0};
  for (PairPotential const& potential : potentials) {
    std::visit(
        [&]<class Formula>(Formula const& formula) {
          if constexpr (is_radial<Formula>) {
            if (r >= formula.range()) return;
            auto const [energy, force] = formula(r);
            sum.energy += energy;
            sum.force += force;
          }
        },
        potential);
  }
  return sum;
}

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

PairMatrix::PairMatrix(PairTable const& table, std::function<bool(int)> const& includes) {
  std::set<int> types;
  std::vector<PairTable::Types> types_of_entry{{}};
  for (auto const& [pair, potentials] : table.entries()) {
    if (includes && !(includes(pair.first) && includes(pair.second))) continue;
    Entry entry;
    for (auto const& potential : potentials) {
      if (!acts(*potential)) continue;
      entry.potentials.push_back(*potential);
      entry.range = std::max(entry.range, range_of(*potential));
    }
    if (entry.potentials.empty()) continue;
    longest_range_ = std::max(longest_range_, entry.range);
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
