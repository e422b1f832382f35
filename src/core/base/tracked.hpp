#pragma once

#include <cstdint>
#include <utility>

namespace doppio {

/// Counts the changes to a part of the state. Whatever is derived from some parts remembers the sum
/// of their revisions, and is stale when that sum has moved. No setter needs to know about it.
using Revision = std::uint64_t;

/// A value that can be changed only in a way that advances its revision.
template <class T> class Tracked {
 public:
  Tracked() = default;
  explicit Tracked(T value) : value_(std::move(value)) {}

  T const& operator*() const { return value_; }
  T const* operator->() const { return &value_; }

  T& edit() {
    ++revision_;
    return value_;
  }

  /// For an engine's own steps, which the engine follows without being told.
  T& evolve() { return value_; }

  Revision revision() const { return revision_; }

 private:
  T value_{};
  Revision revision_ = 0;
};

}  // namespace doppio
