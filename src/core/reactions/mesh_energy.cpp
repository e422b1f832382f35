#include "reactions/mesh_energy.hpp"

#include <algorithm>

namespace doppio {
namespace {

/// Images count with half their energy with the charges, and none among themselves.
double share_of(bool is_image, bool other_is_image) {
  return 1 - 0.5 * (is_image ? 1 : 0) - 0.5 * (other_is_image ? 1 : 0);
}

}  // namespace

MeshEnergy::MeshEnergy(Ewald const& ewald)
    : ewald_(ewald), modes_(ewald.axis_modes()), transforms_(ewald.mesh.size, Communicator()) {
  std::vector<double> unit_charge(ewald.mesh.points());
  unit_charge.front() = 1;
  std::vector<double> potential;
  solve(unit_charge, potential);
  int const depth = ewald.mesh.size.z;
  for (std::size_t row = 0; row < potential.size(); row += depth) {
    for (int z = 0; z < depth + widest; ++z) green_.push_back(potential[row + z % depth]);
  }
}

void MeshEnergy::solve(std::vector<double> const& charges, std::vector<double>& potential) const {
  Vec3i const& size = ewald_.mesh.size;
  auto const for_each_row = [&](auto visit) {
    std::size_t start = 0;
    for (int x = 0; x < size.x; ++x) {
      for (int y = 0; y < size.y; ++y, start += size.z) visit(start, transforms_.row(x, y));
    }
  };
  for_each_row([&](std::size_t start, double* row) { std::copy_n(&charges[start], size.z, row); });
  transforms_.forward();
  transforms_.for_each_row_of_modes([&](int x, int y, std::size_t start) {
    for (int z = 0; z < transforms_.modes_z(); ++z) {
      transforms_.values()[start + z] *=
          Ewald::influence(modes_[x], modes_[size.x + y], modes_[size.x + size.y + z]);
    }
  });
  transforms_.backward();
  potential.resize(charges.size());
  for_each_row(
      [&](std::size_t start, double* row) { std::copy_n(row, size.z, &potential[start]); });
}

void MeshEnergy::transform() {
  int const kinds = ewald_.has_images() ? 2 : 1;
  for (int kind = 0; kind < kinds; ++kind) solve(charges_.at(kind), potentials_.at(kind));
  recent_.clear();
  auto const points = static_cast<double>(ewald_.mesh.points());
  couplings_left_ = kinds * points * std::log2(points) / std::pow(2 * ewald_.mesh.order - 1, 3);
}

void MeshEnergy::reset(std::span<Source const> sources) {
  charges_[0].assign(ewald_.mesh.points(), 0);
  charges_[1].assign(ewald_.has_images() ? ewald_.mesh.points() : 0, 0);
  for (Source const& source : sources) deposit(cloud_of(source));
  transform();
}

MeshEnergy::Cloud MeshEnergy::cloud_of(Source const& source) const {
  Cloud cloud{.charge = source.charge, .is_image = source.is_image};
  for (int axis = 0; axis < 3; ++axis) {
    Stencil const stencil = ewald_.mesh.stencil(source.position[axis], axis);
    cloud.first[axis] = wrapped(stencil.first, ewald_.mesh.size[axis]);
    spline_weights(ewald_.mesh.order, stencil.fraction, cloud.weights.at(axis).data());
  }
  return cloud;
}

template <class Visit> void MeshEnergy::for_each_point(Cloud const& cloud, Visit visit) const {
  Vec3i const& size = ewald_.mesh.size;
  auto const along = [&](int axis, int step) {
    int const index = cloud.first[axis] + step;
    return static_cast<std::size_t>(index < size[axis] ? index : index - size[axis]);
  };
  for (int x = 0; x < ewald_.mesh.order; ++x) {
    for (int y = 0; y < ewald_.mesh.order; ++y) {
      std::size_t const row = (along(0, x) * size.y + along(1, y)) * size.z;
      double const weight = cloud.charge * cloud.weights[0][x] * cloud.weights[1][y];
      for (int z = 0; z < ewald_.mesh.order; ++z)
        visit(row + along(2, z), weight * cloud.weights[2][z]);
    }
  }
}

void MeshEnergy::deposit(Cloud const& cloud) {
  std::vector<double>& charges = charges_.at(cloud.is_image ? 1 : 0);
  for_each_point(cloud, [&](std::size_t index, double charge) { charges[index] += charge; });
}

double MeshEnergy::coupling(Cloud const& a, Cloud const& b) const {
  // Along each axis, the weight with which the two are so many points apart.
  int const order = ewald_.mesh.order;
  int const span = 2 * order - 1;
  Vec3i const& size = ewald_.mesh.size;
  std::array<std::array<double, widest>, 3> overlap{};
  Vec3i first;
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = wrapped(a.first[axis] - b.first[axis] - (order - 1), size[axis]);
    for (int i = 0; i < order; ++i) {
      for (int j = 0; j < order; ++j) {
        overlap[axis][i - j + order - 1] += a.weights[axis][i] * b.weights[axis][j];
      }
    }
  }
  double sum = 0;
  auto const next = [](int index, int count) { return index + 1 == count ? 0 : index + 1; };
  for (int i = 0, x = first.x; i < span; ++i, x = next(x, size.x)) {
    for (int j = 0, y = first.y; j < span; ++j, y = next(y, size.y)) {
      double const* const row =
          &green_[(static_cast<std::size_t>(x) * size.y + y) * (size.z + widest) + first.z];
      double along_z = 0;
      for (int k = 0; k < span; ++k) along_z += overlap[2][k] * row[k];
      sum += overlap[0][i] * overlap[1][j] * along_z;
    }
  }
  return share_of(a.is_image, b.is_image) * a.charge * b.charge * sum;
}

double MeshEnergy::propose(std::span<Source const> sources) {
  couplings_left_ -= static_cast<double>(sources.size() * recent_.size());
  if (couplings_left_ < 0) transform();
  proposed_.clear();
  double change = 0;
  for (Source const& source : sources) {
    Cloud const cloud = cloud_of(source);
    for (bool const of_images : {false, true}) {
      std::vector<double> const& potential = potentials_.at(of_images ? 1 : 0);
      if (potential.empty()) continue;
      double energy = 0;
      for_each_point(
          cloud, [&](std::size_t index, double charge) { energy += charge * potential[index]; });
      change += share_of(cloud.is_image, of_images) * energy;
    }
    for (Cloud const& other : recent_) change += coupling(cloud, other);
    for (Cloud const& other : proposed_) change += coupling(cloud, other);
    change += coupling(cloud, cloud) / 2;
    proposed_.push_back(cloud);
  }
  return change;
}

void MeshEnergy::accept() {
  for (Cloud const& cloud : proposed_) deposit(cloud);
  recent_.insert(recent_.end(), proposed_.begin(), proposed_.end());
  proposed_.clear();
}

}  // namespace doppio
