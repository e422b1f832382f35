#include "state/state.hpp"

namespace doppio {

Revision State::revision() const {
  return box.revision() + particles.revision() + pair_table.revision() + bond_table.revision() +
         dynamics.revision() + list_settings.revision() + clock.revision();
}

Revision State::structure_revision() const {
  Revision sum =
      box.revision() + pair_table.revision() + bond_table.revision() + list_settings.revision();
  for (ColumnId id = 0; id < column_table.size(); ++id) {
    bool const copied = column_table[id].in_halo && id != column::position.id;
    if (copied || column_table[id].access == Access::internal) sum += particles.revision(id);
  }
  return sum;
}

}  // namespace doppio
