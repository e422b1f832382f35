#pragma once

#include "state/column_view.hpp"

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

  void replace(ColumnView<std::int32_t> rows, std::size_t count, std::size_t i,
               std::span<T const> values) {
    if (entries_.size() > tolerated_size_) compact(rows, count);
    place(entries_, rows, i, values);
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
