#pragma once

// A counting sort by cell, in four phases with a barrier across the grid after each. Atomics hand
// out provisional places; the final order within a cell is that of the ids, and so always the same.

#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/faults.cuh"
#include "cuda/kernels/geometry.cuh"
#include "cuda/kernels/launch.cuh"

#include <cooperative_groups.h>

namespace doppio::cuda {

/// Of this lane and those below it.
__device__ inline int running_sum(int value) {
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    int const below = __shfl_up_sync(whole_warp, value, distance);
    if (threadIdx.x % warp_size >= distance) value += below;
  }
  return value;
}

__device__ inline int from_last_lane(int value) {
  return __shfl_sync(whole_warp, value, warp_size - 1);
}

/// Folds position i into the box, in place, and counts its images.
__device__ inline Vec3d fold(DeviceState const& state, Step now, ColumnView<double> positions,
                             Index i, Index home) {
  Vec3d position = positions.vector(i);
  if (state.box.shear.active) positions.set(i, position = state.box.unsheared(position));
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    auto const [inside, turns] = state.box.fold(position[axis], axis);
    if (turns == 0 && inside == position[axis]) continue;
    positions(i, axis) = position[axis] = inside;
    double const images = state.columns.image(home, axis) + turns;
    if (fabs(images) <= limits::boxes_from_origin) {
      state.columns.image(home, axis) = static_cast<std::int32_t>(images);
    } else {
      report(*state.control, now, FaultCode::of(FaultKind::runaway, state.columns.id(home)));
    }
  }
  return position;
}

__device__ inline void count_cells(DeviceState const& state, Step now, int side) {
  SortSpace const& sort = state.sort;
  CellGrid const& grid = state.layout.grid;
  for_each_in_grid(state.size, [&](Index i) {
    Index const home = state.sorted.home[i];
    ParticleId const id = state.columns.id(home);
    Vec3d const position = fold(state, now, state.sorted.position[side], i, home);
    auto const place = locate(grid, to_compact(state.layout.lattice, position, 0));
    int const cell = first_cell_of_row(grid, place.y.cell, place.z.cell) + place.x.cell;
    sort.tickets[i] = {cell, atomicAdd(sort.cell_count + cell, 1), home, id};

    // Most of a warp is in one segment, so one lane counts for the others.
    int const segment = cell / sort.segment_size;
    unsigned const peers = __match_any_sync(__activemask(), segment);
    if (threadIdx.x % warp_size == __ffs(peers) - 1) {
      atomicAdd(sort.segment_count + segment, __popc(peers));
    }
  });
}

/// The segments cover one cell more than the grid has, whose start is the end of the last.
__device__ inline void find_cell_starts(SortSpace const& sort) {
  int const lane = threadIdx.x % warp_size;
  for_each_in_grid(sort.segments * warp_size, [&](int thread) {
    int const segment = thread / warp_size;
    int const first = segment * sort.segment_size;
    int next_count = sort.cell_count[first + lane];
    int before = 0;
#pragma unroll 16
    for (int other = lane; other < segment; other += warp_size) before += sort.segment_count[other];
    before = from_last_lane(running_sum(before));

    int const end = first + sort.segment_size;
    for (int cell = first + lane; cell < end; cell += warp_size) {
      int const count = next_count;
      if (cell + warp_size < end) next_count = sort.cell_count[cell + warp_size];
      int const sum = running_sum(count);
      sort.cell_start[cell] = before + sum - count;
      sort.cell_count[cell] = 0;
      before += from_last_lane(sum);
    }
  });
}

__device__ inline void list_by_cell(DeviceState const& state) {
  SortSpace const& sort = state.sort;
  for_each_in_grid(state.size, [&](Index i) {
    Ticket const ticket = sort.tickets[i];
    sort.tickets_by_cell[sort.cell_start[ticket.cell] + ticket.place] = {ticket.cell, i,
                                                                         ticket.home, ticket.id};
  });
  for_each_in_grid(sort.segments, [&](int segment) { sort.segment_count[segment] = 0; });
}

__device__ inline int class_of(DeviceState const& state, Index home) {
  return state.pairs.class_of(state.columns.type.value_or(home, 0));
}

/// It goes by the new order: scattered reads cost far less than scattered writes.
__device__ inline void move_to_other_side(DeviceState const& state, int side) {
  SortSpace const& sort = state.sort;
  SortedColumns const& sorted = state.sorted;
  for_each_in_grid(state.size, [&](Index arrival) {
    Ticket const ticket = sort.tickets_by_cell[arrival];
    Vec3d const position = sorted.position[side].vector(ticket.place);
    Vec3d const velocity = sorted.velocity[side].vector(ticket.place);
    uint4 const compact = to_compact(state.layout.lattice, position, class_of(state, ticket.home));

    Index const first = sort.cell_start[ticket.cell];
    Index const end = sort.cell_start[ticket.cell + 1];
    Index to = first;
    for (Index k = first; k < end; ++k) to += sort.tickets_by_cell[k].id < ticket.id;

    sorted.position[side ^ 1].set(to, position);
    sorted.velocity[side ^ 1].set(to, velocity);
    sorted.home[to] = ticket.home;
    state.lists.compact[side ^ 1][to] = compact;
    state.lists.classes[to] = compact.w;
    state.lists.anchor[to] = {compact.x, compact.y, compact.z, static_cast<unsigned>(ticket.id)};
    state.lists.origin.set(to, position);
    if (state.charges.charge != nullptr) {
      double const charge = state.columns.charge.value_or(ticket.home, 0);
      state.charges.charge[to] = charge;
      state.charges.in_float[to] = static_cast<float>(charge);
    }
    if (sort.fills_sorted_index) sort.sorted_index[ticket.home] = to;
  });
}

/// Reads `side` and writes the other. All threads of a cooperative launch call it.
__device__ inline void sort_particles(DeviceState const& state, Step now, int side) {
  auto const grid = cooperative_groups::this_grid();
  count_cells(state, now, side);
  grid.sync();
  find_cell_starts(state.sort);
  grid.sync();
  list_by_cell(state);
  grid.sync();
  move_to_other_side(state, side);
  grid.sync();
}

}  // namespace doppio::cuda
