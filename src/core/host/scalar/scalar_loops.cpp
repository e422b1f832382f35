#include "host/scalar/scalar_loops.hpp"

#include "host/scalar/bond_loop.hpp"
#include "host/scalar/charge_loop.hpp"
#include "host/scalar/pair_loop.hpp"
#include "host/scalar/particle_loop.hpp"

namespace doppio::host {

Loops scalar_loops() {
  return {std::make_unique<ScalarPairLoop>(), std::make_unique<ScalarBondLoop>(),
          std::make_unique<ScalarParticleLoop>(), std::make_unique<ScalarChargeLoop>(),
          Assignment::scalar()};
}

}  // namespace doppio::host
