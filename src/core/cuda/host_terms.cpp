#include "cuda/host_terms.hpp"

#include "engine/term_loop.hpp"

namespace doppio::cuda {

void HostTerms::lay_out() {
  std::size_t const size = any() ? roster_.known().size() : 0;
  for (auto* const buffer : {&positions_, &forces_, &forces_on_device_}) buffer->resize(3 * size);
  owners_.resize(roster_.is_shared() ? size : 0);
}

auto HostTerms::fetch_loop(DeviceState const& device, int side) {
  gpu::Stream const& stream = launcher_.stream;
  auto const positions = by_home(positions_);
  launch_unsort(launcher_, device, side);
  for (int axis = 0; axis < 3; ++axis) {
    stream.copy(positions.component(axis), device.columns.position.component(axis),
                positions.stride * sizeof(double));
  }
  stream.copy(owners_.data(), device.domain.owner, owners_.size() * sizeof(int));
  stream.wait();

  auto const position = [positions](Index home) { return positions.vector(home); };
  auto const wanted = [kinds = bonds_.on_host(), owners = owners_.data(),
                       rank = device.domain.rank](Index home, BondedEntry const& entry) {
    return kinds.contains(entry.kind()) && (owners == nullptr || owners[home] == rank);
  };
  return TermLoop{
      bonds_.rows(), *state_.bond_table, *state_.box, position, roster_.known().read(column::id),
      wanted};
}

void HostTerms::update_forces(DeviceState const& device, int side, FaultLog& faults) {
  auto const loop = fetch_loop(device, side);
  auto const external = roster_.known().read(column::external_force);
  auto const forces = by_home(forces_);
  for (std::size_t home = 0; home < forces.stride; ++home) {
    forces.set(home, external ? external.vector(home) : Vec3d());
  }
  loop.add_forces(forces, faults);
  launcher_.stream.copy(forces_on_device_.data(), forces.data, forces_.size() * sizeof(double));
}

void HostTerms::measure(DeviceState const& device, int side, Measurement& measurement,
                        FaultLog& faults) {
  fetch_loop(device, side).measure(measurement, faults);
}

}  // namespace doppio::cuda
