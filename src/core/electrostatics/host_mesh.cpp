#include "electrostatics/host_mesh.hpp"

#include <algorithm>

namespace doppio {

static_assert(Brick::overrun * sizeof(double) <= 2 * vector_bytes);

void HostMesh::follow(Ewald const& ewald) {
  if (!transforms_ || transforms_->size() != ewald.mesh.size) {
    transforms_.reset();
    transforms_ = std::make_unique<Transforms>(ewald.mesh.size, ranks_);
  }
  if (ewald != ewald_) modes_ = ewald.axis_modes();
  ewald_ = ewald;
}

template <class Visit> void HostMesh::for_each_mode(Visit visit) const {
  Vec3i const& size = ewald_.mesh.size;
  AxisMode const* const along_z = &modes_[size.x + size.y];
  int const count = transforms_->modes_z();
  transforms_->for_each_row_of_modes([&](int x, int y, std::size_t start) {
    AxisMode const of_x = modes_[x];
    AxisMode const of_y = modes_[size.x + y];
    for (int z = 0; z < count; ++z) visit(of_x, of_y, along_z[z], start + z);
  });
}

MeshPoints HostMesh::images_of(MeshPoints const& charges) {
  if (!ewald_.has_images()) return {};
  std::size_t const most = 2 * charges.count;
  images_.resize(4 * most);
  ColumnView<double> const images{images_.data(), most};
  std::size_t count = 0;
  for (std::size_t i = 0; i < charges.count; ++i) {
    Vec3d const position = charges.position.vector(i);
    ewald_.slab.for_each_near_image(ewald_.height_of(position.z), [&](double z, double contrast) {
      images.set(count, {position.x, position.y, z});
      images(count++, 3) = contrast * charges.amount[i];
    });
  }
  return {count, images, images.component(3)};
}

void HostMesh::transform(MeshPoints const& charges, Sources sources) {
  std::array const groups{sources == Sources::images ? MeshPoints() : charges,
                          sources == Sources::charges ? MeshPoints() : images_of(charges)};
  brick_ = Brick::around(ewald_.mesh, groups);
  for (auto& values : values_) values.resize(brick_.size());
  std::ranges::fill(values_[0], 0);
  for (MeshPoints const& points : groups) {
    assignment_.spread(ewald_.mesh, points, brick_, values_[0].data());
  }
  exchange_.connect(brick_, *transforms_);
  exchange_.collect(values_[0].data(), *transforms_);
  transforms_->forward();
}

CoulombSums HostMesh::sum_spectrum() const {
  std::complex<double> const* const spectrum = transforms_->spectrum();
  CoulombSums sums;
  for_each_mode([&](AxisMode const& x, AxisMode const& y, AxisMode const& z, std::size_t k) {
    ewald_.add_mode(x, y, z, std::norm(spectrum[k]), sums);
  });
  return sums;
}

void HostMesh::start(Ewald const& ewald, MeshPoints const& charges, bool wants_sums) {
  follow(ewald);
  charges_ = charges;
  wants_sums_ = wants_sums;
}

CoulombSums HostMesh::finish(ColumnView<double> forces) {
  transform(charges_, Sources::all);
  CoulombSums const sums = wants_sums_ ? sum_spectrum() : CoulombSums();

  std::complex<double>* const spectrum = transforms_->spectrum();
  std::complex<double>* const field = transforms_->values();
  // It leaves -i times the potential, whose product with a slope is the field.
  for_each_mode([&](AxisMode const& x, AxisMode const& y, AxisMode const& z, std::size_t k) {
    spectrum[k] = Ewald::influence(x, y, z) * std::complex(spectrum[k].imag(), -spectrum[k].real());
  });
  for (int axis = 0; axis < 3; ++axis) {
    for_each_mode([&](AxisMode const& x, AxisMode const& y, AxisMode const& z, std::size_t k) {
      field[k] = Vec3d{x.slope, y.slope, z.slope}[axis] * spectrum[k];
    });
    transforms_->backward();
    exchange_.distribute(*transforms_, values_[axis].data());
  }
  assignment_.gather(ewald_.mesh, charges_, brick_,
                     {values_[0].data(), values_[1].data(), values_[2].data()}, forces);
  return sums;
}

CoulombSums HostMesh::measure(Ewald const& ewald, MeshPoints const& charges, Sources sources) {
  follow(ewald);
  transform(charges, sources);
  return sum_spectrum();
}

}  // namespace doppio
