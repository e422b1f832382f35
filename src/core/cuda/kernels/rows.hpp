#pragma once

// The kernels between the columns by home and rows as a script sees them.

#include "cuda/kernels/kernels.hpp"

#include <cstdint>

namespace doppio::cuda {

/// A Property on the device.
struct Lens {
  enum class View : std::uint8_t { stored, unfolded, folded, image, declared };

  View view;
  Index count;
  int width;
  bool is_real;
  Index const* homes;  ///< by row; null if the rows are by home

  // Null where the column does not exist, or has the other type.
  ColumnView<double> reals;
  ColumnView<std::int32_t> integers;
  double initial[4];

  Box box;
  ColumnView<double> position;
  ColumnView<std::int32_t> image, type;
  int const* carriers;
  int carrier_count;

  /// The values that may be written without the host's checks.
  double lowest, highest;
};

void launch_read_rows(Launcher const& launcher, Lens const& lens, void* rows);
/// Raises `difference`, a Difference, to that of the rows.
void launch_compare_rows(Launcher const& launcher, Lens const& lens, void const* before,
                         void const* rows, int* difference);
void launch_write_rows(Launcher const& launcher, Lens const& lens, double const* before,
                       double const* rows);
/// To a stored column.
void launch_add_rows(Launcher const& launcher, Lens const& lens, double const* rows);

}  // namespace doppio::cuda
