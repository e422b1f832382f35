#include "host/simd/targets.hpp"

#include "base/noise.hpp"
#include "host/scalar/particle_loop.hpp"
#include "physics/motion.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/particle_loop.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#if DOPPIO_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace doppio::host::HWY_NAMESPACE {

#include "host/simd/vectors.inl"

#include "host/simd/noise.inl"

namespace {

constexpr std::size_t width = lanes<double>;

/// The vectors of the particles from i on, without their components along fixed axes.
HWY_INLINE Xyz<Vector<double>> along_free_axes(Block const& block, ColumnView<double> column,
                                               std::size_t i) {
  Tag<double> const d;
  Xyz<Vector<double>> vector{load(&column(i, 0)), load(&column(i, 1)), load(&column(i, 2))};
  for (int axis = 0; block.fixed && axis < 3; ++axis) {
    auto const fixed = hn::LoadU(hn::Rebind<std::int32_t, Tag<double>>(), &block.fixed(i, axis));
    vector[axis] = hn::IfThenElseZero(hn::PromoteTo(d, fixed) == hn::Zero(d), vector[axis]);
  }
  return vector;
}

/// Whether `fine` holds for all particles of the vector from i on. The padding has no say.
HWY_INLINE bool all_fine(Block const& block, std::size_t i, hn::Mask<Tag<double>> fine) {
  Tag<double> const d;
  return HWY_LIKELY(hn::AllTrue(d, fine)) ||
         hn::AllFalse(d, hn::AndNot(fine, hn::FirstN(d, block.end - i)));
}

Block one_vector(Block block, std::size_t i) {
  block.begin = i;
  block.end = std::min(i + width, block.end);
  return block;
}

/// Works in whole vectors, and so also on the padding of the columns. A vector in which something
/// rare happens goes to the scalar loop. Each loop copies its block, since a vector store may alias
/// anything that is not local.
class VectorParticleLoop final : public ScalarParticleLoop {
 public:
  void kick(Block const& shared) const override {
    Block const block = shared;
    auto const half_step = splat(0.5 * block.state.dynamics->time_step);
    for (std::size_t i = block.begin; i < block.end; i += width) {
      auto const per_force = block.mass ? half_step / load(&block.mass(i)) : half_step;
      auto const force = along_free_axes(block, block.force, i);
      for (int axis = 0; axis < 3; ++axis) {
        double* const velocity = &block.velocity(i, axis);
        store(hn::MulAdd(per_force, force[axis], load(velocity)), velocity);
      }
    }
  }

  void drift(Block const& shared, FaultLog& faults) const override {
    Block const block = shared;
    auto const time_step = splat(block.state.dynamics->time_step);
    Vec3d const fastest =
        (0.5 * limits::boxes_per_step / block.state.dynamics->time_step) * block.state.box->edges;
    for (std::size_t i = block.begin; i < block.end; i += width) {
      auto const v = along_free_axes(block, block.velocity, i);
      auto const is_slow = [&](int axis)
                               DOPPIO_INLINED { return hn::Abs(v[axis]) < splat(fastest[axis]); };
      if (!all_fine(block, i, hn::And(is_slow(0), hn::And(is_slow(1), is_slow(2))))) {
        ScalarParticleLoop::drift(one_vector(shared, i), faults);
        continue;
      }
      for (int axis = 0; axis < 3; ++axis) {
        double* const position = &block.position(i, axis);
        store(hn::MulAdd(time_step, v[axis], load(position)), position);
      }
    }
  }

  void add_external_forces(Block const& shared) const override {
    Block const block = shared;
    for (std::size_t i = block.begin; i < block.end; i += width) {
      for (int axis = 0; axis < 3; ++axis) {
        double* const force = &block.force(i, axis);
        store(load(force) + load(&block.external_force(i, axis)), force);
      }
    }
  }

  void add_thermostat(Block const& shared) const override {
    Block const block = shared;
    Dynamics const& dynamics = *block.state.dynamics;
    Langevin const bath = dynamics.langevin.value_or(Langevin());
    LangevinForce const langevin(bath.kT, bath.gamma, dynamics.time_step);
    Noise const noise(bath.seed, NoiseStream::langevin_force, block.state.clock->langevin_counter);
    // Two vectors at once, since the rounds of one are a single chain.
    for (std::size_t first = block.begin; first < block.end; first += 2 * width) {
      std::array const xi{uniform(noise, &block.id(first)),
                          uniform(noise, &block.id(first + width))};
      for (std::size_t k = 0; k < 2; ++k) {
        std::size_t const i = first + k * width;
        for (int axis = 0; axis < 3; ++axis) {
          auto const drag = splat(langevin.friction[axis]) * load(&block.velocity(i, axis));
          auto const sum = hn::MulSub(splat(langevin.amplitude[axis]), xi[k][axis], drag);
          store(load(&block.force(i, axis)) + sum, &block.force(i, axis));
        }
      }
    }
  }

  void limit_forces(Block const& shared, FaultLog& faults) const override {
    Block const block = shared;
    double const cap = block.state.dynamics->force_cap;
    double const finite = 0.5 * std::numeric_limits<double>::max();
    auto const limit2 = splat(cap > 0 ? std::min(cap * cap, finite) : finite);
    for (std::size_t i = block.begin; i < block.end; i += width) {
      Xyz<Vector<double>> const force{load(&block.force(i, 0)), load(&block.force(i, 1)),
                                      load(&block.force(i, 2))};
      if (!all_fine(block, i, squared_length(force) < limit2)) {
        ScalarParticleLoop::limit_forces(one_vector(shared, i), faults);
      }
    }
  }
};

}  // namespace

std::unique_ptr<ParticleLoop> make_particle_loop() {
  return std::make_unique<VectorParticleLoop>();
}

}  // namespace doppio::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
