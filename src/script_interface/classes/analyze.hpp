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
    Field field{name, "", {.lowest = 0, .highest = system().type_count - 1.0}};
    Codec<std::vector<int>>::declare(field);
    return decode<std::vector<int>>(field.admit(types));
  }
};

void add_mode_methods(ClassBuilder<Analysis>& builder);
void add_structure_methods(ClassBuilder<Analysis>& builder);

}  // namespace doppio::script
