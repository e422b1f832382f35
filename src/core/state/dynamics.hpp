#pragma once

#include "base/vector.hpp"
#include "physics/faces.hpp"
#include "physics/motion.hpp"
#include "physics/shear.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace doppio {

/// The bath of Langevin or of Brownian dynamics. Frictions are in the frame of the body.
struct Langevin {
  double kT = 0;
  Vec3d gamma;
  std::uint64_t seed = 0;
  Vec3d gamma_rotation;
  bool acts_on_sites = false;
  bool follows_shear = false;  ///< the solvent flows with the Lees-Edwards profile
};

struct DpdThermostat {
  double kT = 0;
  std::uint64_t seed = 0;
};

struct NptThermostat {
  double kT = 0;
  double gamma0 = 0;  ///< of the particles
  double gammav = 0;  ///< of the piston
  std::uint64_t seed = 0;
};

struct Barostat {
  double pressure = 0, piston_mass = 1;
  Vec3<bool> coupled{true, true, true};
  bool cubic_box = false;
  /// The piston's coordinate is the logarithm of an edge, as in MTK, and not Andersen's volume.
  bool moves_strain = false;
};

/// How much of its reference's motion a virtual site takes on.
enum class SiteRule : std::uint8_t { nothing, position, position_and_orientation };

/// How the particles move.
struct Dynamics {
  double time_step = 0;  ///< zero until it is set
  double force_cap = 0;  ///< off unless positive

  // At most one of these four is set. With none, the scheme is velocity Verlet.
  std::optional<SteepestDescent> descent;
  std::optional<Barostat> barostat;
  bool is_overdamped = false;
  bool is_single_stage = false;  ///< symplectic Euler: a whole kick, then the drift

  std::optional<Langevin> langevin, brownian;
  std::optional<DpdThermostat> dpd;
  std::optional<NptThermostat> npt;
  std::optional<std::uint64_t> bond_seed;  ///< of the thermalized bonds

  Faces faces;
  std::optional<ShearProtocol> shear;
  SiteRule site_rule = SiteRule::position_and_orientation;
  std::vector<int> fixed_centres;  ///< types that feel no net force, ascending
};

struct Clock {
  double time = 0;
  std::uint64_t step = 0;
  /// Steps taken with each thermostat on. They are never reset, so noise does not replay.
  std::uint64_t langevin_counter = 0, brownian_counter = 0, dpd_counter = 0, npt_counter = 0,
                bond_counter = 0;

  /// Called between the move and the forces of each step.
  void tick(Dynamics const& dynamics) {
    time += dynamics.time_step;
    ++step;
    if (dynamics.langevin) ++langevin_counter;
    if (dynamics.brownian) ++brownian_counter;
    if (dynamics.dpd) ++dpd_counter;
    if (dynamics.npt) ++npt_counter;
    if (dynamics.bond_seed) ++bond_counter;
  }
};

/// The one degree of freedom that the barostat adds.
struct PistonState {
  double momentum = 0;
  double virial = 0;  ///< of the last force evaluation, summed over the coupled axes
};

}  // namespace doppio
