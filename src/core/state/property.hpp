#pragma once

#include "state/columns.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace doppio {

/// A column as a script sees it.
struct Property {
  std::string name;
  ColumnId column = 0;
  bool is_folded = false;  ///< of the positions
  /// Of a declared column: the value of a particle that has not been given one, and the types that
  /// have it, if not all do. Other particles read as zero.
  double initial = 0;
  std::vector<int> carriers;

  ColumnInfo const& info() const { return column_table[column]; }
  bool is_declared() const { return info().access == Access::declared; }
  bool is_writable() const {
    return !is_folded && (is_declared() || info().access == Access::writable);
  }
  bool is_carried_by(int type) const {
    return carriers.empty() || std::ranges::count(carriers, type) > 0;
  }
};

}  // namespace doppio
