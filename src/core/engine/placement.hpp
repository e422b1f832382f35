#pragma once

#include "state/bond.hpp"

#include <optional>

namespace doppio {

/// Where one part of the step runs, and in what shape its kernel is launched on the device.
struct PartPlacement {
  /// In a block. It is the same on every device that CUDA supports.
  static constexpr int most_threads = 1024;

  bool on_device = false;
  std::optional<int> blocks, threads;  ///< automatic if empty

  bool operator==(PartPlacement const&) const = default;
};

/// Where each part of the step runs. Every combination gives the same physics.
struct Placement {
  PartPlacement engine;  ///< pair forces and integration, and with them the particles
  PartPlacement bonds, angles, dihedrals;
  PartPlacement electrostatics;

  PartPlacement const& of(BondedKind kind) const {
    return kind == BondedKind::bond ? bonds : kind == BondedKind::angle ? angles : dihedrals;
  }

  BondedKinds bonded_on_device() const {
    return {.bonds = bonds.on_device, .angles = angles.on_device, .dihedrals = dihedrals.on_device};
  }
  BondedKinds bonded_on_host() const {
    return {
        .bonds = !bonds.on_device, .angles = !angles.on_device, .dihedrals = !dihedrals.on_device};
  }
  bool uses_device() const {
    return engine.on_device || bonded_on_device().any() || electrostatics.on_device;
  }

  bool operator==(Placement const&) const = default;
};

}  // namespace doppio
