#include "cuda/electrostatics/fetched_mesh.hpp"

namespace doppio::cuda {

MeshPoints FetchedMesh::fetch(DeviceState const& device, int side) {
  std::size_t const count = device.size;
  charges_.resize(4 * count);
  ColumnView<double> const fetched{charges_.data(), count};
  for (int k = 0; k < 4; ++k) {
    double const* const from =
        k < 3 ? device.sorted.position[side].component(k) : device.charges.charge;
    stream_.copy(fetched.component(k), from, count * sizeof(double));
  }
  std::vector<Role> roles(device.domain.role == nullptr ? 0 : count);
  stream_.copy(roles.data(), device.domain.role, roles.size() * sizeof(Role));
  stream_.wait();
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (roles[i] == Role::ghost) fetched(i, 3) = 0;
  }
  return {count, fetched, fetched.component(3)};
}

CoulombSums FetchedMesh::set_forces(Ewald const& ewald, DeviceState const& device, int side,
                                    bool wants_sums) {
  std::size_t const count = device.size;
  forces_.assign(3 * count, 0);
  ColumnView<double> const forces{forces_.data(), count};
  mesh_.start(ewald, fetch(device, side), wants_sums);
  CoulombSums const sums = mesh_.finish(forces);
  for (int axis = 0; axis < 3; ++axis) {
    stream_.copy(device.charges.force.component(axis), forces.component(axis),
                 count * sizeof(double));
  }
  return sums;
}

}  // namespace doppio::cuda
