#include "cuda/electrostatics/device_mesh.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace doppio::cuda {

Precision precision_for(Solver const& solver, Precision of_engine) {
  constexpr double floor_of_float = 1e-5;
  bool const needs_double = solver.is_p3m() && !solver.p3m.single_precision &&
                            solver.p3m.request.accuracy < floor_of_float * solver.given.prefactor;
  return needs_double ? Precision::fp64 : of_engine;
}

void DeviceMesh::allocate(Vec3i const& size, Precision precision) {
  std::size_t const real = precision == Precision::mixed ? sizeof(float) : sizeof(double);
  std::size_t const rows = static_cast<std::size_t>(size.x) * size.y;
  counts_.assign_zeros(rows * size.z, launcher_.stream);
  values_.resize(3 * real * counts_.size());
  field_.resize(4 * real * counts_.size());
  spectrum_.resize(2 * real * rows * (size.z / 2 + 1));
  spectra_.resize(3 * spectrum_.size());
  modes_.resize(size.x + size.y + size.z);
  sums_.reset(CoulombSums::size, threads_on_modes);
  view_ = {.precision = precision,
           .modes = modes_.data(),
           .counts = counts_.data(),
           .values = values_.data(),
           .spectrum = spectrum_.data(),
           .spectra = spectra_.data(),
           .field = field_.data(),
           .sums = sums_.view()};
}

void DeviceMesh::follow(Ewald const& ewald) {
  Precision const precision = precision_for(*state_.solver, precision_);
  if (!fft_ || ewald.mesh.size != view_.ewald.mesh.size || precision != view_.precision) {
    fft_.reset();
    std::unique_ptr<Fft> made;
    ranks_.fail_together([&] {
      allocate(ewald.mesh.size, precision);
      made = std::make_unique<Fft>(context_, ewald.mesh.size, precision);
    });
    fft_ = std::move(made);
  }
  if (ewald != view_.ewald) modes_.assign(ewald.axis_modes(), launcher_.stream);
  view_.ewald = ewald;
  // All charges and two images of each would fit on one point.
  view_.counts_per_charge = std::ldexp(1.0, 60 - std::ilogb(state_.charges.absolute));
}

template <class Real> void DeviceMesh::sum_over_ranks() const {
  std::vector<Real> own(counts_.size());
  launcher_.stream.copy(own.data(), view_.values, own.size() * sizeof(Real));
  launcher_.stream.wait();
  std::vector<double> all(own.begin(), own.end());
  ranks_.sum(all);
  std::ranges::copy(all, own.begin());
  launcher_.stream.copy(view_.values, own.data(), own.size() * sizeof(Real));
}

void DeviceMesh::transform(MeshCharges const& charges, Sources sources) {
  launch_spreading(launcher_, view_, charges, sources);
  if (ranks_.size() > 1) {
    view_.precision == Precision::mixed ? sum_over_ranks<float>() : sum_over_ranks<double>();
  }
  fft_->forward(view_.values, view_.spectrum);
}

void DeviceMesh::find_field(Ewald const& ewald, MeshCharges const& charges, bool wants_sums) {
  follow(ewald);
  transform(charges, Sources::all);
  launch_solution(launcher_, view_, wants_sums);
  fft_->backward(view_.spectra, view_.values);
  launch_interleaving(launcher_, view_);
}

CoulombSums DeviceMesh::measure(Ewald const& ewald, MeshCharges const& charges, Sources sources) {
  follow(ewald);
  transform(charges, sources);
  launch_solution(launcher_, view_, /*wants_sums=*/true);
  return sums();
}

CoulombSums DeviceMesh::sums() const {
  return ranks_.is_root() ? fetch_coulomb_sums(sums_, threads_on_modes) : CoulombSums();
}

DevicePart DeviceMesh::part(std::string traffic) const {
  if (ranks_.size() > 1) traffic = traffic == "nothing" ? "the mesh" : traffic + ", and the mesh";
  return {Part::electrostatics, precision_for(*state_.solver, precision_),
          "the mesh, by cuFFT; " + describe_shape(launcher_.placement.electrostatics), traffic};
}

}  // namespace doppio::cuda
