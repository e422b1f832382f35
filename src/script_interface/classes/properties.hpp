#pragma once

#include "script_interface/classes/particle_list.hpp"
#include "state/property.hpp"

#include <string>

namespace doppio::script {

/// A column, "pos_folded", "species.NAME" or "parameters.NAME". Throws for any other name.
Property property_named(System const& system, std::string const& name);

/// The methods that read and write what a script has declared.
void add_declared_access(ClassBuilder<ParticleList>& builder);

}  // namespace doppio::script
