#pragma once

// The external fields and their registry. Each has `operator()(probe)`, and describes itself as a
// potential does.

#include "base/bound.hpp"
#include "base/limits.hpp"
#include "base/vector.hpp"
#include "physics/field_grid.hpp"
#include "physics/potentials.hpp"

#include <cmath>
#include <variant>

namespace doppio {

/// What a field may ask of a particle.
struct FieldProbe {
  Vec3d position;  ///< folded
  Vec3d velocity;
  double mass, charge, time;
  ParticleId id;
};

struct FieldValue {
  Vec3d force;
  double energy = 0;
};

struct Gravity {
  Vec3d g;

  DOPPIO_PORTABLE FieldValue operator()(FieldProbe const& probe) const { return {probe.mass * g}; }

  template <class Table> static void describe(Table& table) {
    table.field("Gravity", "The force m g.");
    table.required("g", &Gravity::g, Bound::any, "The acceleration.");
  }
};

struct LinearElectricPotential {
  Vec3d field;
  double phi0 = 0;

  DOPPIO_PORTABLE FieldValue operator()(FieldProbe const& probe) const {
    return {probe.charge * field, probe.charge * (phi0 - dot(field, probe.position))};
  }

  template <class Table> static void describe(Table& table) {
    table.field("LinearElectricPotential", "The force q E, with the energy q (phi0 - E.r).");
    table.required("E", &LinearElectricPotential::field, Bound::any, "The electric field.");
    table.optional("phi0", &LinearElectricPotential::phi0, Bound::any,
                   "The potential at the origin.");
  }
};

struct ElectricPlaneWave {
  Vec3d amplitude, k;
  double omega = 0, phi = 0;

  DOPPIO_PORTABLE FieldValue operator()(FieldProbe const& probe) const {
    return {probe.charge * std::sin(dot(k, probe.position) - omega * probe.time + phi) * amplitude};
  }

  template <class Table> static void describe(Table& table) {
    using Self = ElectricPlaneWave;
    table.field("ElectricPlaneWave", "The force q E0 sin(k.r - omega t + phi).");
    table.required("E0", &Self::amplitude, Bound::any, "The amplitude.");
    table.required("k", &Self::k, Bound::any, "The wave vector.");
    table.required("omega", &Self::omega, Bound::any, "The angular frequency.");
    table.optional("phi", &Self::phi, Bound::any, "The phase.");
  }
};

struct HomogeneousFlowField {
  Vec3d u;
  double gamma = 0;

  DOPPIO_PORTABLE FieldValue operator()(FieldProbe const& probe) const {
    return {gamma * (u - probe.velocity)};
  }

  template <class Table> static void describe(Table& table) {
    table.field("HomogeneousFlowField", "The drag gamma (u - v).");
    table.required("u", &HomogeneousFlowField::u, Bound::any, "The velocity of the flow.");
    table.required("gamma", &HomogeneousFlowField::gamma, Bound::any, "The friction.");
  }
};

struct FlowField : FieldGrid<3> {
  double gamma = 0;

  DOPPIO_PORTABLE FieldValue operator()(FieldProbe const& probe) const {
    return {gamma * (vector_at(probe.position) - probe.velocity)};
  }

  template <class Table> static void describe(Table& table) {
    table.field("FlowField", "The drag gamma (u(r) - v), with u on a grid.");
    describe_grid(table, "The velocities, of shape (Nx, Ny, Nz, 3).");
    table.required("gamma", &FlowField::gamma, Bound::any, "The friction.");
  }
};

struct ForceField : ScaledGrid<3> {
  DOPPIO_PORTABLE FieldValue operator()(FieldProbe const& probe) const {
    return {scale_of(probe.id) * vector_at(probe.position)};
  }

  template <class Table> static void describe(Table& table) {
    table.field("ForceField", "A force on a grid, times a factor for each particle.");
    describe_grid(table, "The forces, of shape (Nx, Ny, Nz, 3).");
    describe_scales(table);
  }
};

struct PotentialField : ScaledGrid<1> {
  DOPPIO_PORTABLE FieldValue operator()(FieldProbe const& probe) const {
    double const scale = scale_of(probe.id);
    Value const potential = at(probe.position);
    return {-scale * potential.gradient, scale * potential.value};
  }

  template <class Table> static void describe(Table& table) {
    table.field("PotentialField", "An energy on a grid, times a factor for each particle.");
    describe_grid(table, "The energies, of shape (Nx, Ny, Nz, 1).");
    describe_scales(table);
  }
};

struct ElectricPotential : FieldGrid<1> {
  DOPPIO_PORTABLE FieldValue operator()(FieldProbe const& probe) const {
    Value const potential = at(probe.position);
    return {-probe.charge * potential.gradient, probe.charge * potential.value};
  }

  template <class Table> static void describe(Table& table) {
    table.field("ElectricPotential", "The energy q phi(r), with phi on a grid.");
    describe_grid(table, "The potentials, of shape (Nx, Ny, Nz, 1).");
  }
};

struct ExpressionField : Expression {
  char const* prepare() const { return flaw_of(program, constants, 4, 3); }

  DOPPIO_RARE_FORMULA FieldValue operator()(FieldProbe const& probe) const {
    Machine<double> machine;
    for (int k = 0; k < 4; ++k) machine[k] = k < 3 ? probe.position[k] : probe.time;
    machine.run(program, constants.data);
    constexpr int force = Registers::force;
    return {{machine[force], machine[force + 1], machine[force + 2]}, machine[Registers::energy]};
  }

  template <class Table> static void describe(Table& table) {
    table.field("ExpressionField", "An energy that is a formula in x, y, z and t.");
    describe_program(table);
  }
};

template <template <class...> class List>
using ExternalFields =
    List<Gravity, LinearElectricPotential, ElectricPlaneWave, HomogeneousFlowField, FlowField,
         ForceField, PotentialField, ElectricPotential, ExpressionField>;

using ExternalField = ExternalFields<std::variant>;

}  // namespace doppio
