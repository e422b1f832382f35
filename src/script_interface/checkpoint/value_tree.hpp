#pragma once

// Values as a tree of HDF5 groups and datasets. doc/file-formats.md has the format.

#include "io/hdf5.hpp"
#include "script_interface/object/value.hpp"

#include <functional>
#include <string>

namespace doppio::script {

/// An object becomes a soft link to the path that `path_of` gives it.
void write_tree(hid_t group, std::string const& name, Value const& value,
                std::function<std::string(ObjectRef const&)> const& path_of);

Value read_tree(hid_t group, std::string const& name,
                std::function<ObjectRef(std::string const& path)> const& object_at);

}  // namespace doppio::script
