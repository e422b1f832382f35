#pragma once

#include "state/column_view.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace doppio {

/// A list of any length per particle. A column holds the start and length of each particle's row,
/// so that sorting moves two integers, and one particle with many entries costs the others nothing.
template <class T> class RowPool {
 public:
  /// Also holds rows that are no longer in use.
  std::span<T const> entries() const { return entries_; }

  std::span<T const> row(ColumnView<std::int32_t const> rows, std::size_t i) const {
    return rows ? entries().subspan(rows(i, 0), rows(i, 1)) : std::span<T const>();
  }

  /// Calls `visit(i, entry)` for the first `count` rows. Sorting leaves them all over the pool, so
  /// they are fetched ahead.
  template <class Visit>
  void for_each(ColumnView<std::int32_t const> rows, std::size_t count, Visit visit) const {
    constexpr std::size_t lead = 16;
    for (std::size_t i = 0; rows && i < count; ++i) {
      auto const later = row(rows, std::min(i + lead, count - 1));
      __builtin_prefetch(later.data());
      __builtin_prefetch(later.data() + later.size());
      for (T const& entry : row(rows, i)) visit(i, entry);
    }
  }

  void replace(ColumnView<std::int32_t> rows, std::size_t count, std::size_t i,
               std::span<T const> values) {
    if (entries_.size() > tolerated_size_) compact(rows, count);
    place(entries_, rows, i, values);
  }

  void clear() {
    entries_.clear();
    tolerated_size_ = 0;
  }
  /// Adds all entries of another, and the rows that `count` particles have there.
  void append(RowPool const& other, ColumnView<std::int32_t const> other_rows, std::size_t count,
              ColumnView<std::int32_t> rows) {
    auto const shift = static_cast<std::int32_t>(entries_.size());
    for (std::size_t i = 0; i < count; ++i) {
      rows(i, 0) = other_rows(i, 0) + shift;
      rows(i, 1) = other_rows(i, 1);
    }
    entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
  }

 private:
  static void place(std::vector<T>& entries, ColumnView<std::int32_t> rows, std::size_t i,
                    std::span<T const> values) {
    rows(i, 0) = static_cast<std::int32_t>(entries.size());
    rows(i, 1) = static_cast<std::int32_t>(values.size());
    entries.insert(entries.end(), values.begin(), values.end());
  }

  /// Drops unused rows, seldom enough that the cost per replaced entry is constant.
  void compact(ColumnView<std::int32_t> rows, std::size_t count) {
    std::vector<T> kept;
    for (std::size_t i = 0; i < count; ++i) place(kept, rows, i, row(rows, i));
    entries_ = std::move(kept);
    tolerated_size_ = entries_.size() + entries_.size() / 2 + count;
  }

  std::vector<T> entries_;
  std::size_t tolerated_size_ = 0;
};

}  // namespace doppio
