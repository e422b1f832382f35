#pragma once

#include "script_interface/classes/system.hpp"

namespace doppio::script {

class Analysis final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  /// Collective.
  State const& settled() const { return system().current().settled_state(); }
  Communicator const& ranks() const { return simulation().ranks(); }

  /// From a list of types that have been used.
  std::vector<int> types_in(Value const& types, char const* name) const {
    return admitted<std::vector<int>>(types, name, {0, system().type_count - 1.0});
  }
};

void add_mode_methods(ClassBuilder<Analysis>& builder);
void add_structure_methods(ClassBuilder<Analysis>& builder);

}  // namespace doppio::script
