#include "cuda/electrostatics/device_coulomb.hpp"

#include "electrostatics/fast_pair_force.hpp"

#include <algorithm>
#include <array>

namespace doppio::cuda {
namespace {

MeshCharges charges_of(DeviceState const& device, Step step) {
  return {.count = device.size,
          .position = {device.sorted.position[0], device.sorted.position[1]},
          .charge = device.charges.charge,
          .force = device.charges.force,
          .role = device.domain.role,
          .control = device.control,
          .now = step};
}

}  // namespace

DeviceCoulomb::DeviceCoulomb(State const& state, Communicator const& ranks, gpu::Context& context,
                             Launcher const& launcher, Precision precision)
    : state_(state),
      ranks_(ranks),
      launcher_(launcher),
      precision_(precision),
      mesh_(state, ranks, context, launcher, precision),
      fetched_mesh_(ranks, launcher.stream),
      sums_(launcher),
      sources_(launcher) {}

std::optional<DevicePart> DeviceCoulomb::part() const {
  if (!has_mesh() || uses_host()) return std::nullopt;
  return mesh_.part("nothing");
}

void DeviceCoulomb::lay_out(std::size_t particles, bool has_bonds) {
  std::size_t const paired = state_.has_coulomb_forces() ? particles : 0;
  has_bonds_ = has_bonds && state_.has_charged_bonds();
  charge_.resize(paired);
  charge_in_float_.resize(paired);
  slabs_.resize((paired + warp_size - 1) / warp_size);
  force_.resize(3 * (has_bonds_ ? particles : paired));
  if (any()) sums_.reset(CoulombSums::size, particles);
  if (has_mesh() && !branch_) branch_ = std::make_unique<Branch>();
  corrections_ = {};
  if (!has_mesh() || !ewald().has_moment()) return;

  // Enough threads to fill a device, however few the modes are.
  constexpr std::size_t enough_threads = 1 << 19;
  modes_.assign(ewald().slab_modes(), launcher_.stream);
  std::size_t const threads = std::min(particles, enough_threads / (modes_.size() + 1));
  sources_.reset(SlabMode::sums * static_cast<int>(modes_.size() + 1), threads);
  corrections_ = {.modes = modes_.data(),
                  .mode_count = static_cast<int>(modes_.size()),
                  .sources = sources_.view(),
                  .threads_per_mode = static_cast<Index>(threads)};
}

Charges DeviceCoulomb::view() const {
  return {.charge = charge_.data(),
          .in_float = charge_in_float_.data(),
          .slabs = slabs_.data(),
          .force = {force_.data(), force_.size() / 3},
          .pair = pair(),
          .has_bonds = has_bonds_};
}

void DeviceCoulomb::prepare() {
  if (has_mesh() && !uses_host()) mesh_.follow(ewald());
}

void DeviceCoulomb::enqueue_near_forces(Launcher const& launcher, DeviceState const& device,
                                        Step step) {
  // The Lattice, on which floats work, knows nothing of shear.
  bool const is_mixed =
      precision_for(*state_.solver, precision_) == Precision::mixed && !device.box.shear.active;
  if (device.charges.pair != fitted_) {
    fitted_ = device.charges.pair;
    in_float_ = fast_pair_force<float>(fitted_);
    in_double_ = fast_pair_force<double>(fitted_);
  }
  if (is_mixed) {
    launch_near_forces(launcher, device, step, in_float_, /*adds=*/uses_host());
  } else {
    launch_near_forces(launcher, device, step, in_double_, /*adds=*/uses_host());
  }
}

/// Each fills the multiprocessors that the other leaves idle. The pairs must start first, and
/// keeping room for the mesh on all of them is slower.
void DeviceCoulomb::enqueue_mesh_beside_near_forces(Ewald const& present, DeviceState const& device,
                                                    Step step, bool wants_sums) {
  MeshCharges const charges = charges_of(device, step);
  auto const& [beside, fork, join] = *branch_;
  fork.record(launcher_.stream);
  fork.hold_up(beside);
  try {
    enqueue_near_forces(Launcher(launcher_, beside), device, step);
    join.record(beside);
    mesh_.find_field(present, charges, wants_sums);
  } catch (...) {
    beside.wait();  // or it would read lists that the next call changes
    throw;
  }
  join.hold_up(launcher_.stream);
  mesh_.apply_field(charges, /*adds=*/true);
}

void DeviceCoulomb::enqueue_corrections(Ewald const& present, DeviceState const& device, Step step,
                                        bool adds_forces) {
  corrections_.ewald = present;
  launch_sources(launcher_, device, step, corrections_);
  int const slots = corrections_.moment_slot() + 3;
  if (ranks_.size() == 1) {
    sources_.add_up(0, slots, corrections_.threads_per_mode);
  } else {
    auto totals = sources_.fetch(0, slots, corrections_.threads_per_mode);
    ranks_.sum(totals);
    sources_.replace_totals(0, totals);
  }
  launch_corrections(launcher_, device, step, corrections_, sums_.view(), adds_forces);
}

void DeviceCoulomb::enqueue_forces(DeviceState const& device, Step step, int side) {
  bool const weighs = state_.dynamics->barostat.has_value();
  Ewald const present = has_mesh() ? ewald() : Ewald();
  if (uses_host()) of_fetched_mesh_ = fetched_mesh_.set_forces(present, device, side, weighs);
  if (has_mesh() && !uses_host()) {
    enqueue_mesh_beside_near_forces(present, device, step, weighs);
  } else if (has_pairs()) {
    enqueue_near_forces(launcher_, device, step);
  }
  if (present.has_moment()) enqueue_corrections(present, device, step, /*adds_forces=*/true);
  if (has_bonds_) launch_charged_bonds(launcher_, device, step, sums_.view(), /*adds=*/has_pairs());
}

CoulombSums DeviceCoulomb::near_sums(DeviceState const& device, Step step) {
  launch_near_sums(launcher_, device, step, sums_.view());
  return fetch_coulomb_sums(sums_, device.size);
}

CoulombSums DeviceCoulomb::closed_terms() const {
  if (!ranks_.is_root()) return {};
  Ewald const present = ewald();
  std::array<double, 3> moment{};
  if (present.has_moment()) {
    launcher_.stream.copy(moment.data(), corrections_.sources.totals + corrections_.moment_slot(),
                          sizeof(moment));
    launcher_.stream.wait();
  }
  return present.closed_terms(state_.charges, {moment[0], moment[1], moment[2]});
}

Vec3d DeviceCoulomb::virial(DeviceState const& device, Step step) {
  CoulombSums sums = has_bonds_ ? fetch_coulomb_sums(sums_, device.size) : CoulombSums();
  if (has_pairs()) sums.add(near_sums(device, step));
  if (has_mesh()) {
    sums.add(uses_host() ? of_fetched_mesh_ : mesh_.sums());
    sums.add(closed_terms());
  }
  return sums.diagonal;
}

void DeviceCoulomb::measure(DeviceState const& device, Step step, int side,
                            Measurement& measurement) {
  if (!has_pairs() || (state_.solver->p3m.slab && measurement.quantity() == Quantity::virial))
    return;
  measurement.add(Measurement::near_coulomb_term, near_sums(device, step));
  if (!has_mesh()) return;
  Ewald const present = ewald();
  CoulombSums rest = present.mesh_terms([&](Sources sources) {
    return uses_host() ? fetched_mesh_.measure(present, device, side, sources)
                       : mesh_.measure(present, charges_of(device, step), sources);
  });
  if (present.has_moment()) {
    enqueue_corrections(present, device, step, /*adds_forces=*/false);
    rest.add(fetch_coulomb_sums(sums_, device.size));
  }
  rest.add(closed_terms());
  measurement.add(Measurement::far_coulomb_term, rest);
}

}  // namespace doppio::cuda
