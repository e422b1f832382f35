#include "host/simd/targets.hpp"

#include "host/scalar/scalar_loops.hpp"
#include "host/simd/simd_loops.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/simd_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

namespace doppio::host::HWY_NAMESPACE {

#if DOPPIO_HAS_VECTORS
std::unique_ptr<PairLoop> make_pair_loop(Precision precision);
std::unique_ptr<BondLoop> make_bond_loop();
std::unique_ptr<ParticleLoop> make_particle_loop();
std::unique_ptr<ChargeLoop> make_charge_loop(Precision precision);
Assignment make_assignment();

Loops make_loops(Precision precision) {
  return {make_pair_loop(precision), make_bond_loop(), make_particle_loop(),
          make_charge_loop(precision), make_assignment()};
}
#else
Loops make_loops(Precision /*precision*/) { return scalar_loops(); }
#endif

}  // namespace doppio::host::HWY_NAMESPACE

#if HWY_ONCE
namespace doppio::host {

HWY_EXPORT(make_loops);

Loops simd_loops(Precision precision) { return HWY_DYNAMIC_DISPATCH(make_loops)(precision); }

std::string simd_target() { return hwy::TargetName(simd_targets().front()); }

std::vector<std::int64_t> simd_targets() { return hwy::SupportedAndGeneratedTargets(); }

}  // namespace doppio::host
#endif
