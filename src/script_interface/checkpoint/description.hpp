#pragma once

// The one description of an object's state, which files and pickles share. It follows from the
// table of the class:
//
// - the *arguments* of the constructor, as the parameters of the same names read now, unless
//   `_arguments` knows better;
// - the *settings*: every other parameter that can be written, in the order of the table. Those
//   of a System begin with `parts`, which has the settings of each class of the family "part".
//
// So a new parameter or class is saved as soon as it is declared. Other objects appear as
// references. An object is made before its settings are applied, and so these may lead back to it.

#include "script_interface/dispatch/dispatcher.hpp"

namespace doppio::script {

/// Raise it when an old description needs more than defaults for what it lacks, and convert that.
inline constexpr int format_version = 1;
/// Throws for one that this release does not know.
void check_format_version(std::int64_t version);

/// Throws if the object cannot be saved by itself.
Record arguments_of(Dispatcher& dispatcher, ObjectRef const& object);
Record settings_of(Dispatcher& dispatcher, ObjectRef const& object);

void apply_settings(Dispatcher& dispatcher, ObjectRef const& object, Record const& settings);

}  // namespace doppio::script
