#include "engine/pair_lookup.hpp"

#include <vector>

namespace doppio {

PairLookup PairLookup::place(PairMatrix const& matrix, Arena& arena) {
  int const classes = matrix.classes();
  std::vector<int> class_of_type(classes == 0 ? 0 : matrix.type_of(classes - 1) + 1);
  for (int type = 0; type < std::ssize(class_of_type); ++type)
    class_of_type[type] = matrix.class_of(type);

  int const side = classes + 1;
  std::vector<PairEntry> entries(side * side);
  std::vector<AnyPairPotential> potentials;
  for (int a = 0; a < classes; ++a) {
    for (int b = a; b < classes; ++b) {
      PairMatrix::Entry const& entry = matrix(a, b);
      entries[a * side + b] =
          entries[b * side + a] = {.range = entry.range,
                                   .first = static_cast<int>(potentials.size()),
                                   .count = static_cast<int>(entry.potentials.size())};
      for (PairPotential const& potential : entry.potentials)
        potentials.push_back(arena.placed(potential));
    }
  }
  return {.classes = side,
          .types = static_cast<int>(class_of_type.size()),
          .class_of_type = arena.keep(class_of_type),
          .entries = arena.keep(entries),
          .potentials = arena.keep(potentials)};
}

}  // namespace doppio
