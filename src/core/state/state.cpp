#include "state/state.hpp"

#include <algorithm>

namespace doppio {
namespace {

std::vector<ColumnId> const& structural_columns() {
  // Never destroyed: a thread may still be in a run when the process exits.
  static std::vector<ColumnId> const& columns = *[] {
    auto* const found = new std::vector<ColumnId>;
    for (ColumnId id = 0; id < column_table.size(); ++id) {
      bool const copied = column_table[id].in_halo && id != column::position.id;
      if (copied || column_table[id].access == Access::internal) found->push_back(id);
    }
    return found;
  }();
  return columns;
}

}  // namespace

bool ListSettings::may_reach_far(int type_a, int type_b) const {
  return all_reach_far || std::ranges::any_of(far_reaching_types, [&](int type) {
           return type == type_a || type == type_b;
         });
}

double ListSettings::bounded_range(PairTable const& table) const {
  double longest = 0;
  for (auto const& [types, potentials] : table.entries()) {
    if (may_reach_far(types.first, types.second)) continue;
    for (auto const& potential : potentials) {
      if (acts(*potential)) longest = std::max(longest, range_of(*potential));
    }
  }
  return longest;
}

double State::bounded_range() const {
  return std::max({list_settings->bounded_range(*pair_table), solver->given.cutoff,
                   transport->longest_range()});
}

Revision State::revision() const {
  return box.revision() + particles.revision() + pair_table.revision() + bond_table.revision() +
         dynamics.revision() + list_settings.revision() + clock.revision() +
         constraints.revision() + solver.revision() + transport.revision() + callbacks.revision();
}

Revision State::structure_revision() const {
  Revision sum = box.revision() + pair_table.revision() + bond_table.revision() +
                 list_settings.revision() + solver.revision() + transport.revision();
  for (ColumnId const id : structural_columns()) sum += particles.revision(id);
  return sum;
}

}  // namespace doppio
