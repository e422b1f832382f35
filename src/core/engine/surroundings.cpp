#include "engine/surroundings.hpp"

#include <vector>

namespace doppio {

Surroundings Surroundings::place(Constraints const& constraints, PairLookup const& pairs,
                                 Arena& arena) {
  std::vector<Shapes<AnyOf>> const shapes(constraints.shapes.begin(), constraints.shapes.end());
  std::vector<ExternalFields<AnyOf>> fields;
  fields.reserve(constraints.fields.size());
  for (auto const& field : constraints.fields) fields.push_back(arena.placed(*field));
  return {.pairs = pairs,
          .shapes = arena.keep(shapes),
          .surfaces = arena.keep(constraints.surfaces),
          .fields = arena.keep(fields),
          .surface_count = static_cast<int>(constraints.surfaces.size()),
          .field_count = static_cast<int>(fields.size())};
}

Surroundings const& HostSurroundings::of(State const& state) {
  Revision const revision = state.constraints.revision() + state.pair_table.revision();
  if (current_at_ != revision) {
    current_at_.reset();
    arena_.clear();
    view_ = Surroundings::place(*state.constraints,
                                PairLookup::place(PairMatrix(*state.pair_table), arena_), arena_);
    current_at_ = revision;
  }
  return view_;
}

}  // namespace doppio
