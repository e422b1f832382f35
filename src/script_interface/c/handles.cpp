#include "script_interface/c/handles.hpp"

#include "script_interface/c/status.hpp"

#include <bit>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <variant>

namespace doppio::c::handles {
namespace {

using Entry = std::variant<script::ObjectRef, Memory>;
using Entries = std::unordered_map<doppio_handle, Entry>;

struct Table {
  std::mutex mutex;  ///< never held while an entry is destroyed, which may remove others
  Entries entries;
  /// Far from small numbers and from all addresses, so that neither passes for a handle.
  std::uint64_t last_key = std::uint64_t{0x5D0} << 52U;
};

// Never destroyed: a thread may still be calling when the process exits.
Table& table() {
  static Table& instance = *new Table;
  return instance;
}

doppio_handle add(Entry const& entry) {
  std::scoped_lock const lock(table().mutex);
  auto const handle = std::bit_cast<doppio_handle>(++table().last_key);
  table().entries.emplace(handle, entry);
  return handle;
}

Entries::node_type extract(doppio_handle handle) {
  std::scoped_lock const lock(table().mutex);
  return table().entries.extract(handle);
}

[[noreturn]] void reject_unknown(std::string_view name) {
  throw Misuse(DOPPIO_INVALID_HANDLE, concat(name, " was destroyed, or is not a handle"));
}

template <class Kind> Kind find(doppio_handle handle, std::string_view name, char const* kind) {
  std::scoped_lock const lock(table().mutex);
  auto const entry = table().entries.find(non_null(handle, name));
  if (entry == table().entries.end()) reject_unknown(name);
  if (auto const* found = std::get_if<Kind>(&entry->second)) return *found;
  fail(ErrorKind::wrong_class, name, " is not the handle of ", kind);
}

}  // namespace

doppio_handle add_object(script::ObjectRef object) { return add(std::move(object)); }
doppio_handle add_memory(Memory memory) { return add(std::move(memory)); }

script::ObjectRef object(doppio_handle handle, std::string_view name) {
  return find<script::ObjectRef>(handle, name, "an object");
}

Memory memory(doppio_handle handle, std::string_view name) {
  return find<Memory>(handle, name, "an array, a text or a list");
}

void remove(doppio_handle handle, std::string_view name) {
  if (!extract(non_null(handle, name))) reject_unknown(name);
}

void discard(doppio_handle handle) noexcept { extract(handle); }

void clear() {
  Entries doomed;
  std::scoped_lock const lock(table().mutex);
  doomed.swap(table().entries);
}

}  // namespace doppio::c::handles

using namespace doppio::c;

doppio_status doppio_destroy(doppio_handle handle) {
  return guarded([&] { handles::remove(handle, "handle"); });
}
