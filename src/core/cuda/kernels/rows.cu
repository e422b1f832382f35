#include "cuda/kernels/rows.hpp"

#include "cuda/kernels/launch.cuh"
#include "engine/resident_columns.hpp"

namespace doppio::cuda {
namespace {

using View = Lens::View;

/// One thread for each row.
struct RowThread {
  Lens const& lens;
  bool has_row;
  Index home = not_found;
  std::size_t first;  ///< of its numbers

  __device__ explicit RowThread(Lens const& seen)
      : lens(seen),
        has_row(thread_index() < static_cast<unsigned>(seen.count)),
        first(std::size_t{thread_index()} * seen.width) {
    wait_for_previous_kernel();
    if (has_row) home = lens.homes == nullptr ? thread_index() : lens.homes[thread_index()];
  }

  __device__ bool is_carrier() const {
    bool found = lens.carrier_count == 0;
    for (int k = 0; k < lens.carrier_count; ++k)
      found = found || lens.carriers[k] == lens.type.value_or(home, 0);
    return found;
  }

  __device__ double value(int axis) const {
    if (lens.view == View::declared)
      return is_carrier() ? or_default(lens.reals.value_or(home, unset), lens.initial[0]) : 0;
    if (lens.view == View::stored) {
      if (lens.reals) return lens.reals(home, axis);
      return lens.integers ? lens.integers(home, axis) : lens.initial[axis];
    }
    double const coordinate = lens.box.unsheared(lens.position.vector(home))[axis];
    if (lens.view == View::unfolded)
      return lens.box.unfold(coordinate, lens.image(home, axis), axis);
    auto const [inside, turns] = lens.box.fold(coordinate, axis);
    return lens.view == View::folded ? inside : lens.image(home, axis) + turns;
  }

  __device__ double given(void const* rows, int axis) const {
    return lens.is_real ? static_cast<double const*>(rows)[first + axis]
                        : static_cast<std::int32_t const*>(rows)[first + axis];
  }

  __device__ bool differs(void const* before, void const* rows) const {
    bool found = false;
    for (int axis = 0; axis < lens.width; ++axis)
      found = found || given(rows, axis) != given(before, axis);
    return found;
  }
};

__global__ void read_rows(__grid_constant__ Lens const lens, void* rows) {
  RowThread const thread(lens);
  for (int axis = 0; thread.has_row && axis < lens.width; ++axis) {
    if (lens.is_real) {
      static_cast<double*>(rows)[thread.first + axis] = thread.value(axis);
    } else {
      static_cast<std::int32_t*>(rows)[thread.first + axis] = __double2int_rn(thread.value(axis));
    }
  }
}

__global__ void compare_rows(__grid_constant__ Lens const lens, void const* before,
                             void const* rows, int* difference) {
  RowThread const thread(lens);
  if (!thread.has_row || !thread.differs(before, rows)) return;
  bool is_plain = thread.is_carrier();
  for (int axis = 0; axis < lens.width; ++axis) {
    double const value = thread.given(rows, axis);
    is_plain = is_plain && value >= lens.lowest && value <= lens.highest &&
               (lens.view != View::unfolded || lens.box.can_hold(value, axis));
  }
  auto const found = static_cast<int>(is_plain ? Difference::plain : Difference::for_the_host);
  if (*difference < found) atomicMax(difference, found);
}

__global__ void write_rows(__grid_constant__ Lens const lens, double const* before,
                           double const* rows) {
  RowThread const thread(lens);
  if (!thread.has_row || !thread.differs(before, rows)) return;
  for (int axis = 0; axis < lens.width; ++axis) {
    double value = rows[thread.first + axis];
    if (lens.view == View::unfolded) {
      auto const [inside, turns] = lens.box.fold(value, axis);
      lens.image(thread.home, axis) = static_cast<std::int32_t>(turns);
      value = inside;
    }
    lens.reals(thread.home, axis) = value;
  }
}

__global__ void add_rows(__grid_constant__ Lens const lens, double const* rows) {
  RowThread const thread(lens);
  for (int axis = 0; thread.has_row && axis < lens.width; ++axis)
    lens.reals(thread.home, axis) += rows[thread.first + axis];
}

}  // namespace

void launch_read_rows(Launcher const& launcher, Lens const& lens, void* rows) {
  launch(launcher, {blocks_for(lens.count)}, read_rows, lens, rows);
}

void launch_compare_rows(Launcher const& launcher, Lens const& lens, void const* before,
                         void const* rows, int* difference) {
  launch(launcher, {blocks_for(lens.count)}, compare_rows, lens, before, rows, difference);
}

void launch_write_rows(Launcher const& launcher, Lens const& lens, double const* before,
                       double const* rows) {
  launch(launcher, {blocks_for(lens.count)}, write_rows, lens, before, rows);
}

void launch_add_rows(Launcher const& launcher, Lens const& lens, double const* rows) {
  launch(launcher, {blocks_for(lens.count)}, add_rows, lens, rows);
}

}  // namespace doppio::cuda
