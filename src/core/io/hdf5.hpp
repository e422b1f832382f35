#pragma once

// A thin layer over HDF5's C interface: handles that close themselves, and errors that throw.

#include "base/error.hpp"

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace doppio::io {

/// Runs `work`, and puts "cannot <verb> <path>: " before the message of whatever it throws.
template <class Work>
auto concerning(char const* verb, std::filesystem::path const& path, Work work) {
  try {
    return work();
  } catch (...) {
    Error const error = current_error();
    bool const is_fault_of_file = error.kind() != ErrorKind::out_of_memory;
    fail(is_fault_of_file ? ErrorKind::file : error.kind(), "cannot ", verb, " '", path.string(),
         "': ", error.what());
  }
}

/// Held around all use of HDF5, which is seldom built for threads. It also keeps the library from
/// printing its errors.
class Hdf5Lock {
 public:
  Hdf5Lock();
  Hdf5Lock(Hdf5Lock const&) = delete;
  Hdf5Lock& operator=(Hdf5Lock const&) = delete;
  ~Hdf5Lock();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

/// Throws a `file` error with HDF5's reason.
[[noreturn]] void fail_in_hdf5();

template <class Status> Status checked(Status status) {
  if (status < 0) fail_in_hdf5();
  return status;
}

/// Owns any identifier.
class Id {
 public:
  Id() = default;
  /// Throws if the call that returned `id` has failed.
  explicit Id(hid_t id) : id_(checked(id)) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Id& operator=(Id&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Id();

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)

 private:
  hid_t id_ = H5I_INVALID_HID;
};

using Extents = std::vector<hsize_t>;

template <class T> hid_t native_type() {
  if constexpr (std::is_same_v<T, double>) return H5T_NATIVE_DOUBLE;
  if constexpr (std::is_same_v<T, float>) return H5T_NATIVE_FLOAT;
  if constexpr (std::is_same_v<T, std::int32_t>) return H5T_NATIVE_INT32;
  if constexpr (std::is_same_v<T, std::int64_t>) return H5T_NATIVE_INT64;
}

/// UTF-8 of a fixed size, or of `H5T_VARIABLE`.
Id text_type(std::size_t size);
/// A scalar if there are no extents.
Id make_space(Extents const& extents);
Extents extents_of(hid_t dataset);
/// The space of a dataset, with `count` elements from `start` on selected.
Id select_block(hid_t dataset, Extents const& start, Extents const& count);

/// Without a lock, so that a job may be writing it.
Id open_to_read(std::filesystem::path const& path);
/// `path` may have several parts, any of which may be missing.
bool exists(hid_t location, std::string const& path);
/// In the order of their creation if the group has kept that, else by name.
std::vector<std::string> members_of(hid_t group);

void write_attribute(hid_t object, char const* name, hid_t type, Extents const& extents,
                     void const* values);
void write_attribute(hid_t object, char const* name, std::string const& text);
/// One for each element. Empty if the attribute is missing or is no text.
std::vector<std::string> read_texts(hid_t object, char const* attribute);

}  // namespace doppio::io
