#include "cuda/device_rows.hpp"

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <vector>

namespace doppio::cuda {
namespace {

Lens::View view_of(Property const& property) {
  using enum Lens::View;
  if (property.is_declared()) return declared;
  if (property.column == column::position.id) return property.is_folded ? folded : unfolded;
  return property.column == column::image.id ? image : stored;
}

double lowest_plain_value(Property const& property) {
  ColumnInfo const& info = property.info();
  if (!property.is_writable() || info.element != Element::real || info.is_quaternion)
    return HUGE_VAL;
  if (info.bound == Bound::any) return -DBL_MAX;
  return info.bound == Bound::positive ? DBL_MIN : 0;
}

}  // namespace

Index const* DeviceRows::homes_by_id() {
  Particles const& particles = roster_.known();
  if (homes_at_ != particles.revision(column::id.id)) {
    std::vector<Index> homes(particles.size());
    std::iota(homes.begin(), homes.end(), 0);
    std::ranges::sort(homes, {},
                      [id = particles.read(column::id)](Index home) { return id(home); });
    homes_at_.reset();
    homes_.assign(homes, launcher_.stream);
    homes_at_ = particles.revision(column::id.id);
  }
  return homes_.data();
}

Lens DeviceRows::lens_of(Property const& property, Order order) {
  ColumnInfo const& info = property.info();
  bool const is_real = info.element == Element::real;
  particles_.bring_home(property.column == column::image.id ? column::position.id
                                                            : property.column);
  carriers_.assign(property.carriers, launcher_.stream);
  Lens lens{.view = view_of(property),
            .count = static_cast<Index>(roster_.known().size()),
            .width = info.width,
            .is_real = is_real,
            .homes = order == Order::by_id ? homes_by_id() : nullptr,
            .box = *state_.box,
            .position = particles_.by_home(column::position),
            .image = particles_.by_home(column::image),
            .type = particles_.by_home(column::type),
            .carriers = carriers_.data(),
            .carrier_count = static_cast<int>(carriers_.size()),
            .lowest = lowest_plain_value(property),
            .highest = info.highest};
  if (is_real) lens.reals = particles_.by_home(Column<double>{property.column});
  if (!is_real) lens.integers = particles_.by_home(Column<std::int32_t>{property.column});
  for (int axis = 0; axis < info.width; ++axis)
    lens.initial[axis] = property.is_declared() ? property.initial : info.initial_at(axis);
  return lens;
}

SharedRows DeviceRows::rows_in(Memory& memory, int width, bool is_real) const {
  SharedRows rows{.count = roster_.known().size(),
                  .width = width,
                  .is_real = is_real,
                  .device = device_,
                  .stream = reinterpret_cast<std::uintptr_t>(launcher_.stream.handle())};
  if (!memory) memory = std::make_shared<gpu::Buffer<std::byte>>();
  memory->resize(std::max<std::size_t>(rows.size_bytes(), 1));
  rows.memory = {memory, memory->data()};
  return rows;
}

SharedRows DeviceRows::read_into(Memory& memory, Property const& property, Order order) {
  Lens const lens = lens_of(property, order);
  SharedRows rows = rows_in(memory, lens.width, lens.is_real);
  launch_read_rows(launcher_, lens, rows.memory.get());
  return rows;
}

SharedRows DeviceRows::read(Property const& property) {
  Memory fresh;
  return read_into(fresh, property, Order::by_id);
}

SharedRows DeviceRows::positions(Order order) {
  return read_into(positions_, {.column = column::position.id}, order);
}

void DeviceRows::forget_what_is_kept() {
  for (Memory* const memory : {&positions_, &forces_}) {
    if (memory->use_count() > 1) memory->reset();
  }
}

Difference DeviceRows::compare(Property const& property, SharedRows const& before,
                               SharedRows const& after) {
  difference_.assign_zeros(1, launcher_.stream);
  launch_compare_rows(launcher_, lens_of(property, Order::by_id), before.memory.get(),
                      after.memory.get(), difference_.data());
  return static_cast<Difference>(gpu::fetched(difference_.data(), 1, launcher_.stream).front());
}

void DeviceRows::write(Property const& property, SharedRows const& before,
                       SharedRows const& after) {
  if (!state_.particles.has(property.column))
    state_.particles.write(Column<double>{property.column});
  particles_.update();
  launch_write_rows(launcher_, lens_of(property, Order::by_id), before.values<double>().data(),
                    after.values<double>().data());
  particles_.take_from_home(property.column);
  particles_.mark_written(property.column);
  if (property.column == column::position.id) particles_.mark_written(column::image.id);
}

SharedRows DeviceRows::on_host(SharedRows const& rows) {
  SharedRows copy = SharedRows::on_host(rows.count, rows.width, rows.is_real);
  launcher_.stream.copy(copy.memory.get(), rows.memory.get(), rows.size_bytes());
  launcher_.stream.wait();
  return copy;
}

SharedRows DeviceRows::new_forces() {
  SharedRows rows = rows_in(forces_, 3, true);
  launcher_.stream.zero(rows.memory.get(), rows.size_bytes());
  return rows;
}

void DeviceRows::add_forces(SharedRows const& forces, Order order) {
  launch_add_rows(launcher_, lens_of({.column = column::force.id}, order),
                  forces.values<double>().data());
}

}  // namespace doppio::cuda
