#pragma once

#include "base/box.hpp"
#include "base/noise.hpp"
#include "engine/body.hpp"
#include "physics/pair_geometry.hpp"
#include "state/state.hpp"

#include <cstdint>

namespace doppio {

/// The equation that a particle's position or orientation follows.
enum class Equation : std::uint8_t { none, newton, langevin, brownian, npt, descent };

/// What the piston does to the box in one step.
struct Rescaling {
  Vec3d edges;       ///< afterwards
  double scale = 1;  ///< of the coupled edges
  double drift = 1;  ///< the factor of v dt
};

/// The Dynamics at one moment, as plain values.
struct Laws {
  Box box;
  double time = 0, time_step = 0, force_cap = 0;
  double kick_time = 0;
  Equation usual = Equation::newton;  ///< of a particle that leaves the choice to the system
  SteepestDescent descent;
  bool has_langevin = false;
  Langevin langevin, brownian;
  NptThermostat npt;
  Vec3d coupled;  ///< 1 along the axes that the piston moves, else 0
  PairBath dpd;
  Noise surface_noise;
  std::uint64_t bond_seed = 0;
  Clock clock;
  SiteRule site_rule = SiteRule::nothing;
  bool has_faces = false;  ///< that are not plain
  Faces faces;
  Rescaling rescaling;     ///< for the stage `scale_box`
  double next_offset = 0;  ///< of the shear at `time`, for the stage `slide`

  Laws() = default;
  Laws(Dynamics const& dynamics, Box const& present_box, Clock const& present_clock);

  DOPPIO_FORMULA Equation translation(Body const& body) const {
    int const flags = body.flags();
    if ((flags & propagation::system_default) != 0) return usual;
    if (body.is_site() || body.is_left_in_place()) return Equation::none;
    if (usual == Equation::descent) return usual;
    if ((flags & propagation::npt) != 0) return Equation::npt;
    if ((flags & propagation::brownian) != 0) return Equation::brownian;
    return (flags & propagation::langevin) != 0 ? Equation::langevin : Equation::newton;
  }

  DOPPIO_FORMULA Equation rotation(Body const& body) const {
    int const flags = body.flags();
    if (!body.can_turn() || body.is_site()) return Equation::none;
    if ((flags & propagation::system_default) != 0)
      return usual == Equation::npt ? Equation::none : usual;
    if ((flags & propagation::any_rotation) == 0) return Equation::none;
    if (usual == Equation::descent) return usual;
    if ((flags & propagation::rotational_brownian) != 0) return Equation::brownian;
    return (flags & propagation::rotational_langevin) != 0 ? Equation::langevin : Equation::newton;
  }

  /// Of the solvent.
  DOPPIO_FORMULA Vec3d flow(Langevin const& bath, Vec3d const& position) const {
    return bath.follows_shear ? box.flow_at(position) : Vec3d();
  }
};

}  // namespace doppio
