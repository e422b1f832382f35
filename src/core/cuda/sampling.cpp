// The part of CudaEngine that lets observables and scripts reach its particles in place.

#include "cuda/cuda_engine.hpp"

namespace doppio::cuda {

Sampler* CudaEngine::sampler() {
  // Building lists would cost more than the host takes for the particles that it has anyway.
  if (ranks_.any(lists_valid_at_ != list_revision())) return nullptr;
  follow_state();
  // On several ranks every call ends with the particles at home.
  if (!domain_) launch_unsort(launcher_, device_, control_.side(now_));
  sampler_.aim_at({.columns = particles_.body_columns(),
                   .position = device_.columns.position,
                   .velocity = device_.columns.velocity,
                   .first_home = roster_.first_own_home()});
  return &sampler_;
}

ResidentColumns* CudaEngine::resident_columns() {
  if (domain_) return nullptr;
  roster_.update();
  particles_.update();
  return &rows_;
}

std::array<double, 9> CudaEngine::friction_stress() {
  std::array<double, 9> stress{};
  if (!pairs_.has_friction()) return stress;
  follow_late_moves();
  prepare_stages();
  bodies_.now = now_;
  share({column::velocity.id});
  ranks_.fail_together([&] {
    auto const virial = sums_.compute(stress.size(), launcher_.stream, [&](auto const& sums) {
      launch_friction_virial(launcher_, device_, bodies_, sums);
    });
    for (std::size_t k = 0; k < stress.size(); ++k) stress[k] = virial[k] / state_.box->volume();
  });
  ranks_.sum(stress);
  return stress;
}

}  // namespace doppio::cuda
