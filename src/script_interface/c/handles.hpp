#pragma once

#include "script_interface/object/value.hpp"

#include <doppio.h>

#include <memory>
#include <string_view>

/// The table of all that a C program holds. A handle is a key to it and is never given out twice,
/// so a stale one finds nothing. Lookups share ownership, so another thread may destroy a handle
/// while a call uses it.
namespace doppio::c::handles {

/// The memory behind an array, a text or a list that was returned.
using Memory = std::shared_ptr<void const>;

doppio_handle add_object(script::ObjectRef object);
doppio_handle add_memory(Memory memory);

/// These throw for a handle that is null, unknown or of the other kind, and call it `name`.
script::ObjectRef object(doppio_handle handle, std::string_view name);
Memory memory(doppio_handle handle, std::string_view name);
void remove(doppio_handle handle, std::string_view name);

/// Removes a handle unless it is gone already.
void discard(doppio_handle handle) noexcept;
void clear();

}  // namespace doppio::c::handles
