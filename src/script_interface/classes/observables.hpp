#pragma once

#include "analysis/observables.hpp"
#include "script_interface/classes/system.hpp"

namespace doppio::script {

/// It belongs to no System, and never changes.
class ObservableObject final : public Object {
 public:
  ObservableObject(Record given, Observable made)
      : arguments(std::move(given)), core(std::move(made)) {}

  /// Collective. A measurement outside a run needs `System::reviewed` first.
  Sample calculate(Simulation& simulation) const;
  bool measures() const { return find(arguments, "remove_flow") != nullptr; }

  Record const arguments;
  Observable const core;
  Value notes;
};

inline List list_of(Extents const& shape) { return List(shape.begin(), shape.end()); }

}  // namespace doppio::script
