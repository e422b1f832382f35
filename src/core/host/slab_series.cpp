#include "host/slab_series.hpp"

#include <numbers>

namespace doppio::host {
namespace {

void fill_powers(std::vector<std::complex<double>>& powers, double turns) {
  std::complex<double> const step = std::polar(1.0, 2 * std::numbers::pi * turns);
  powers.front() = 1;
  for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = powers[k - 1] * step;
}

}  // namespace

template <class Visit> void SlabSeries::for_each_mode(Vec3d const& position, Visit visit) {
  fill_powers(along_x_, position.x / ewald_.box.edges.x);
  fill_powers(along_y_, position.y / ewald_.box.edges.y);
  double* sums = sums_.data();
  for (SlabMode const& mode : modes_) {
    auto const& x = along_x_[mode.p];
    auto const& y = along_y_[mode.q];
    visit(mode, Phases{x.real(), x.imag(), y.real(), y.imag()}, sums);
    sums += SlabMode::sums;
  }
}

double SlabSeries::apply(Ewald const& ewald, MeshPoints const& charges, ColumnView<double> forces,
                         Communicator const& ranks) {
  if (ewald != ewald_) {
    ewald_ = ewald;
    modes_ = ewald.slab_modes();
    along_x_.resize(static_cast<std::size_t>(ewald.slab.far_cut * ewald.box.edges.x) + 1);
    along_y_.resize(static_cast<std::size_t>(ewald.slab.far_cut * ewald.box.edges.y) + 1);
  }
  sums_.assign(SlabMode::sums * modes_.size(), 0);
  for (std::size_t i = 0; i < charges.count; ++i) {
    double const z = ewald.height_of(charges.position(i, 2));
    for_each_mode(charges.position.vector(i),
                  [&](auto const& mode, Phases const& at, double* sums) {
                    ewald.slab.add_source(mode, at, z, charges.amount[i], sums);
                  });
  }
  ranks.sum(sums_);

  double energy = 0;
  for (std::size_t i = 0; i < charges.count; ++i) {
    double const z = ewald.height_of(charges.position(i, 2));
    Push push;
    for_each_mode(charges.position.vector(i),
                  [&](auto const& mode, Phases const& at, double* sums) {
                    push.add(ewald.slab.from_mode(mode, at, z, sums), charges.amount[i]);
                  });
    if (forces) forces.add(i, push.force);
    energy += push.energy;
  }
  return energy;
}

}  // namespace doppio::host
