#pragma once

// Shapes, constraints and shear protocols belong to no System, and a script may edit them while any
// number of Systems use them. So an edit only leaves a stamp, and each System takes it up before
// it next needs them.

#include "physics/fields.hpp"
#include "physics/shapes.hpp"
#include "physics/shear.hpp"
#include "script_interface/object/object.hpp"
#include "simulation/simulation.hpp"

#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace doppio::script {

class LiveObject : public Object {
 public:
  /// One for all of them. It may be taken while that of a System is held, and not the other way.
  static std::mutex& shared_mutex();
  std::mutex& mutex() final { return shared_mutex(); }

  /// Later edits, of whatever object, have higher stamps.
  Revision stamp() const { return stamp_; }
  void note_edit();

 private:
  Revision stamp_ = 0;
};

/// One shape, or a union of others.
class ShapeObject final : public LiveObject {
 public:
  /// This one and those within it at any depth, each once.
  std::vector<ShapeObject const*> parts() const;

  std::optional<AnalyticShape> shape;  ///< empty for a union
  ObjectRef frame;                     ///< if it has one
  std::vector<std::shared_ptr<ShapeObject>> members;
};

class System;

/// A field, or a shape that acts on particles.
class ConstraintObject final : public LiveObject {
 public:
  std::optional<Kept<ExternalField>> field;
  std::shared_ptr<ShapeObject> shape;  ///< null for a field
  Surface surface;
  std::weak_ptr<System> system;  ///< that it was last added to
};

class ProtocolObject final : public LiveObject {
 public:
  ShearProtocol offsets;  ///< its axes are not used
};

/// Those that one System uses.
class LiveObjects {
 public:
  using ConstraintList = std::vector<std::shared_ptr<ConstraintObject>>;

  ConstraintList const& constraints() const { return constraints_; }
  ConstraintList& edit_constraints() {
    applied_at_.reset();
    return constraints_;
  }

  struct Boundary {
    int along, normal;
    std::shared_ptr<ProtocolObject> protocol;
  };
  std::optional<Boundary> boundary;
  std::optional<ShearProtocol> shear() const;

  void apply_to(Simulation& simulation);
  /// Its place among the surfaces that have been applied. Throws if it is not there.
  std::size_t surface_of(ConstraintObject const& constraint) const;

 private:
  Revision latest_stamp() const;

  ConstraintList constraints_;
  ConstraintList applied_surfaces_;
  std::optional<Revision> applied_at_ = 0;
};

}  // namespace doppio::script
