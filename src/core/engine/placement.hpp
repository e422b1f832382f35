#pragma once

#include "state/bond.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace doppio {

/// What goes to the device by itself. `engine` is pair forces and integration, and with them the
/// particles.
enum class Part : std::uint8_t { engine, bonds, angles, dihedrals, electrostatics };

inline constexpr std::array all_parts{Part::engine, Part::bonds, Part::angles, Part::dihedrals,
                                      Part::electrostatics};

constexpr std::string_view name_of(Part part) {
  constexpr std::array<std::string_view, all_parts.size()> names{"engine", "bonds", "angles",
                                                                 "dihedrals", "electrostatics"};
  return names.at(static_cast<std::size_t>(part));
}

constexpr Part part_of(BondedKind kind) {
  if (kind == BondedKind::bond) return Part::bonds;
  return kind == BondedKind::angle ? Part::angles : Part::dihedrals;
}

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
  PartPlacement engine, bonds, angles, dihedrals, electrostatics;

  PartPlacement const& operator[](Part part) const { return this->*member(part); }
  PartPlacement& operator[](Part part) { return this->*member(part); }

  BondedKinds bonded_on_device() const {
    return {.bonds = bonds.on_device, .angles = angles.on_device, .dihedrals = dihedrals.on_device};
  }
  bool uses_device() const {
    return engine.on_device || bonded_on_device().any() || electrostatics.on_device;
  }

  bool operator==(Placement const&) const = default;

 private:
  using Member = decltype(&Placement::engine);
  static constexpr Member member(Part part) {
    constexpr std::array members{&Placement::engine, &Placement::bonds, &Placement::angles,
                                 &Placement::dihedrals, &Placement::electrostatics};
    return members.at(static_cast<std::size_t>(part));
  }
};

}  // namespace doppio
