#include "script_interface/classes/live_objects.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <atomic>
#include <unordered_set>

namespace doppio::script {

std::mutex& LiveObject::shared_mutex() {
  static std::mutex mutex;
  return mutex;
}

void LiveObject::note_edit() {
  static std::atomic<Revision> edits = 0;
  stamp_ = ++edits;
}

std::vector<ShapeObject const*> ShapeObject::parts() const {
  std::vector<ShapeObject const*> found{this};
  std::unordered_set<ShapeObject const*> seen;
  for (std::size_t k = 0; k < found.size(); ++k) {
    for (auto const& member : found[k]->members) {
      if (seen.insert(member.get()).second) found.push_back(member.get());
    }
  }
  return found;
}

std::optional<ShearProtocol> LiveObjects::shear() const {
  if (!boundary) return std::nullopt;
  std::scoped_lock const lock(LiveObject::shared_mutex());
  ShearProtocol shear = boundary->protocol->offsets;
  shear.along = boundary->along;
  shear.normal = boundary->normal;
  return shear;
}

Revision LiveObjects::latest_stamp() const {
  Revision latest = 0;
  for (auto const& constraint : constraints_) {
    latest = std::max(latest, constraint->stamp());
    if (!constraint->shape) continue;
    for (ShapeObject const* part : constraint->shape->parts())
      latest = std::max(latest, part->stamp());
  }
  return latest;
}

void LiveObjects::apply_to(Simulation& simulation) {
  simulation.set_shear(shear());
  std::scoped_lock const lock(LiveObject::shared_mutex());
  Revision const latest = latest_stamp();
  if (applied_at_ == latest) return;

  Constraints flat;
  ConstraintList surfaces;
  for (int place = 0; place < std::ssize(constraints_); ++place) {
    ConstraintObject const& constraint = *constraints_[place];
    if (constraint.field) {
      flat.fields.push_back(*constraint.field);
      continue;
    }
    Surface& surface = flat.surfaces.emplace_back(constraint.surface);
    surface.place = place;
    surface.first_shape = static_cast<int>(flat.shapes.size());
    for (ShapeObject const* part : constraint.shape->parts()) {
      if (auto const& shape = part->shape) flat.shapes.push_back(*shape);
    }
    surface.shapes = static_cast<int>(flat.shapes.size()) - surface.first_shape;
    surfaces.push_back(constraints_[place]);
  }
  simulation.set_constraints(std::move(flat), /*keeps_loads=*/surfaces == applied_surfaces_);
  applied_surfaces_ = std::move(surfaces);
  applied_at_ = latest;
}

std::size_t LiveObjects::surface_of(ConstraintObject const& constraint) const {
  auto const found = std::ranges::find_if(
      applied_surfaces_, [&](auto const& member) { return member.get() == &constraint; });
  if (found == applied_surfaces_.end())
    fail(ErrorKind::invalid_state, "this System has no such shape constraint");
  return found - applied_surfaces_.begin();
}

}  // namespace doppio::script
