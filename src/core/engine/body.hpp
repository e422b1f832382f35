#pragma once

// The stages beyond plain velocity Verlet are written once, in the headers named body_*, for one
// particle at a time. Host and device differ only in the loops around them.

#include "base/box.hpp"
#include "base/quaternion.hpp"
#include "state/column_view.hpp"
#include "state/particles.hpp"
#include "state/propagation.hpp"

#include <cstdint>
#include <optional>

namespace doppio {

/// All columns that such a stage may use, apart from position and velocity. Optional ones are null.
struct BodyColumns {
  ColumnView<std::int32_t const> id, type, molecule, fixed, rotation, propagation, pushes_fluid,
      reference;
  ColumnView<double const> mass, charge, inertia, gamma, gamma_rotation, external_torque,
      swim_force, swim_speed, site_distance, site_direction, site_orientation;
  ColumnView<double> force, torque, orientation, spin, shear_offset;
  ColumnView<std::int32_t> image, shear_flag, crossings;
  PropertyColumns properties;

  /// `get(column)` returns a view that may be written.
  template <class Get> static BodyColumns from(Get get) {
    return {get(column::id),
            get(column::type),
            get(column::molecule),
            get(column::fixed),
            get(column::rotation),
            get(column::propagation),
            get(column::pushes_fluid),
            get(column::site_reference),
            get(column::mass),
            get(column::charge),
            get(column::inertia),
            get(column::gamma),
            get(column::gamma_rotation),
            get(column::external_torque),
            get(column::swim_force),
            get(column::swim_speed),
            get(column::site_distance),
            get(column::site_direction),
            get(column::site_orientation),
            get(column::force),
            get(column::torque),
            get(column::orientation),
            get(column::spin),
            get(column::shear_offset),
            get(column::image),
            get(column::shear_flag),
            get(column::crossings),
            PropertyColumns::from([&](int k) { return get(column::property(k)).data; })};
  }

  /// For those who only read.
  static BodyColumns of(Particles const& particles) {
    return from([&]<class T>(Column<T> column) {
      auto const view = particles.read(column);
      return ColumnView<T>{const_cast<T*>(view.data), view.stride};
    });
  }

  /// Advances the revisions of the dynamic columns.
  static BodyColumns to_write(Particles& particles) {
    for_each_column([&](auto column) {
      if (column.info().dynamic && particles.has(column.id)) particles.write(column);
    });
    return of(particles);
  }
};

/// One row of the columns. A device keeps position and velocity in another order, so they are here
/// by value, and whoever makes the Body stores them again.
struct Body {
  BodyColumns const& columns;
  Index row;
  Vec3d position, velocity;

  DOPPIO_FORMULA ParticleId id() const { return columns.id(row); }
  DOPPIO_FORMULA int type() const { return columns.type.value_or(row, 0); }
  DOPPIO_FORMULA double mass() const { return columns.mass.value_or(row, 1); }
  DOPPIO_FORMULA Properties properties() const { return {&columns.properties, row}; }
  DOPPIO_FORMULA int flags() const {
    return columns.propagation.value_or(row, propagation::system_default);
  }
  DOPPIO_FORMULA bool is_site() const { return (flags() & propagation::site) != 0; }
  /// Whether its flags name no law for its position.
  DOPPIO_FORMULA bool is_left_in_place() const {
    return (flags() & ~propagation::any_rotation) == 0;
  }
  DOPPIO_FORMULA ParticleId reference() const {
    return columns.reference.value_or(row, no_particle);
  }
  /// Whether it is a site that must have a reference.
  DOPPIO_FORMULA bool follows_another() const { return is_site() && reference() >= no_particle; }

  /// 1 along the lab axes on which it may move, else 0.
  DOPPIO_FORMULA Vec3d freedom() const { return Vec3d{1, 1, 1} - as_numbers(columns.fixed); }
  /// The same for the body axes about which it may turn.
  DOPPIO_FORMULA Vec3d turning_freedom() const { return as_numbers(columns.rotation); }
  DOPPIO_FORMULA bool can_turn() const { return norm2(turning_freedom()) > 0; }

  DOPPIO_FORMULA Vec3d unfolded(Box const& box) const {
    Vec3d const straight = box.unsheared(position);
    return box.unfolded(straight, columns.image.vector(row));
  }
  DOPPIO_FORMULA Vec3d force() const { return columns.force.vector(row); }
  DOPPIO_FORMULA Vec3d torque() const { return vector_or(columns.torque, 0); }
  DOPPIO_FORMULA Vec3d spin() const { return vector_or(columns.spin, 0); }
  DOPPIO_FORMULA Vec3d inertia() const { return vector_or(columns.inertia, 1); }
  DOPPIO_FORMULA Quaternion orientation() const { return quaternion(columns.orientation); }

  DOPPIO_FORMULA void add_force(Vec3d const& force) const { columns.force.add(row, force); }
  DOPPIO_FORMULA void add_torque(Vec3d const& torque) const { columns.torque.add(row, torque); }
  DOPPIO_FORMULA void set_orientation(Quaternion const& orientation) const {
    columns.orientation(row) = orientation.scalar;
    for (int axis = 0; axis < 3; ++axis)
      columns.orientation(row, axis + 1) = orientation.vector[axis];
  }
  /// About an axis in its own frame.
  DOPPIO_FORMULA void turn(Vec3d const& angle) const {
    set_orientation((orientation() * Quaternion::turn(angle)).normalised());
  }

  /// Moves it, and if that crosses a sheared boundary, takes it into the frame of the box.
  DOPPIO_FORMULA void displace(Box const& box, Vec3d const& move) {
    double const before = box.layer_of(position);
    position += move;
    double const crossed = box.layer_of(position) - before;
    if (crossed == 0) return;
    velocity -= along_axis(box.shear.along, crossed * box.shear.velocity);
    columns.shear_offset(row) += crossed * box.shear.offset;
    columns.shear_flag(row) = crossed > 0 ? -1 : 1;
  }

  DOPPIO_FORMULA Vec3d vector_or(ColumnView<double const> column, double initial) const {
    return column ? column.vector(row) : Vec3d{initial, initial, initial};
  }
  DOPPIO_FORMULA Quaternion quaternion(ColumnView<double const> column) const {
    if (!column) return {};
    return {column(row, 0), {column(row, 1), column(row, 2), column(row, 3)}};
  }
  DOPPIO_FORMULA Vec3d as_numbers(ColumnView<std::int32_t const> flags) const {
    return flags ? Vec3d{1.0 * flags(row, 0), 1.0 * flags(row, 1), 1.0 * flags(row, 2)} : Vec3d();
  }
};

/// The Bodies of some Particles on the host.
class Bodies {
 public:
  explicit Bodies(Particles const& particles)
      : columns_(BodyColumns::of(particles)),
        position_(particles.read(column::position)),
        velocity_(particles.read(column::velocity)) {}

  Body operator[](Index i) const { return {columns_, i, position_.vector(i), velocity_.vector(i)}; }

 private:
  BodyColumns columns_;
  ColumnView<double const> position_, velocity_;
};

/// Finds the references of virtual sites on the host.
class References {
 public:
  /// `partners` are those that live on other ranks.
  References(Particles const& owned, Particles const& partners)
      : owned_(owned.index()), partners_(partners.index()), here_(owned), elsewhere_(partners) {}

  /// Empty if it does not exist, or is a site itself.
  std::optional<Body> of(Body const& site) const {
    auto const unless_site = [](Body const& body) {
      return body.is_site() ? std::nullopt : std::optional(body);
    };
    if (Index const i = owned_.find(site.reference()); i != not_found) return unless_site(here_[i]);
    Index const j = partners_.find(site.reference());
    return j == not_found ? std::nullopt : unless_site(elsewhere_[j]);
  }

 private:
  IdIndex const &owned_, &partners_;
  Bodies here_, elsewhere_;
};

/// Calls `edit(body)` for each, and keeps what it does.
template <class Edit> void edit_bodies(Particles& particles, Edit edit) {
  BodyColumns const columns = BodyColumns::to_write(particles);
  auto const position = particles.write(column::position);
  auto const velocity = particles.write(column::velocity);
  for (Index i = 0; i < std::ssize(particles); ++i) {
    Body body{columns, i, position.vector(i), velocity.vector(i)};
    edit(body);
    position.set(i, body.position);
    velocity.set(i, body.velocity);
  }
}

}  // namespace doppio
