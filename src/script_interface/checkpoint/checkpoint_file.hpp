#pragma once

#include "script_interface/dispatch/dispatcher.hpp"

#include <filesystem>

namespace doppio::script {

struct Checkpoint {
  ObjectRef system;
  Value extra;
};

/// Writes both, and every object that they lead to. Whatever happens, `path` is afterwards either
/// the whole new file or what it was before.
void save(Dispatcher& dispatcher, std::filesystem::path const& path, Checkpoint const& checkpoint);

Checkpoint load(Dispatcher& dispatcher, std::filesystem::path const& path);

}  // namespace doppio::script
