#include "reactions/trial_world.hpp"

#include "base/error.hpp"
#include "electrostatics/checks.hpp"
#include "electrostatics/tuning.hpp"
#include "parallel/messages.hpp"

#include <algorithm>

namespace doppio {
namespace {

/// P3M with `retune` waits for charges, but the trial that brings the first needs their energy.
Solver ready_for_charges(Solver solver, Box const& box) {
  if (!solver.is_p3m() || solver.p3m.choice) return solver;
  constexpr ChargeTotals ion_pair{.count = 2, .absolute = 2, .squares = 2, .smallest = 1};
  solver.p3m.choice = tune(solver, box, ion_pair, CostModel::host);
  if (!solver.p3m.choice) {
    fail(ErrorKind::invalid_state, "P3M cannot reach the accuracy ", solver.p3m.request.accuracy,
         " even for one pair of ions");
  }
  check_choice(solver, box, ErrorKind::invalid_state);
  return solver;
}

Vec3i image_next_to(Actor const& anchor, Vec3d const& folded, Box const& box) {
  Vec3d const straight = folded - anchor.folded;
  Vec3d const turns = over(box.minimum_image(straight) - straight, box.edges);
  Vec3i image = anchor.image;
  for (int axis = 0; axis < 3; ++axis) image[axis] += static_cast<int>(std::rint(turns[axis]));
  return image;
}

bool lacks_energy(Kept<ExternalField> const& field) {
  return std::holds_alternative<Gravity>(*field) || std::holds_alternative<ForceField>(*field) ||
         std::holds_alternative<ElectricPlaneWave>(*field);
}

}  // namespace

TrialWorld::Cast::Cast(TrialWorld& world, Trial const& trial, bool is_after)
    : world_(world), trial_(trial), is_after_(is_after) {
  for (Change const& change : trial_) {
    if (change.slot != not_found) world_.actors_[change.slot].is_on_trial = true;
  }
}

TrialWorld::Cast::~Cast() {
  for (Change const& change : trial_) {
    if (change.slot != not_found) world_.actors_[change.slot].is_on_trial = false;
  }
}

Actor const* TrialWorld::Cast::operator[](std::size_t k) const {
  auto const& [slot, after, moves] = trial_[k];
  if (is_after_) return after ? &*after : nullptr;
  return slot == not_found ? nullptr : &world_.actors_[slot];
}

void TrialWorld::gather(Communicator const& ranks) {
  Bodies const bodies(state_.particles);
  auto const external_force = state_.particles.read(column::external_force);
  std::vector<ParticleId> references;
  actors_.resize(state_.particles.size());
  for (Index i = 0; i < std::ssize(actors_); ++i) {
    Body const body = bodies[i];
    Actor& actor =
        actors_[i] = {.folded = box().folded(body.position),
                      .charge = body.columns.charge.value_or(i, 0),
                      .type = body.type(),
                      .id = body.id(),
                      .is_tied = body.follows_another(),
                      .is_fixed = body.freedom() != Vec3d{1, 1, 1},
                      .has_external_force = external_force && external_force.vector(i) != Vec3d(),
                      .image = body.columns.image.vector(i),
                      .mass = body.mass(),
                      .orientation = body.orientation(),
                      .kept = KeptProperties(body.properties())};
    for (int axis = 0; axis < 3; ++axis) {
      actor.image[axis] += static_cast<int>(box().fold(body.position[axis], axis).turns);
    }
    if (actor.is_tied) references.push_back(body.reference());
  }
  actors_ = on_root(std::move(actors_), ranks);
  references_ = on_root(std::move(references), ranks);
}

void TrialWorld::arrange() {
  std::vector<ParticleId> ids(actors_.size());
  std::ranges::transform(actors_, ids.begin(), &Actor::id);
  index_.assign(ids);
  ids_ = directory_.ids();
  by_type_.clear();
  for (ParticleId const id : ids_.ascending()) by_type_[actors_[slot_of(id)].type].push_back(id);
  for (ParticleId const id : references_) {
    if (ids_.contains(id)) actors_[slot_of(id)].is_tied = true;
  }

  matrix_ = PairMatrix(*state_.pair_table);
  around_ = &surroundings_.of(state_);
  has_field_without_energy_ = std::ranges::any_of(state_.constraints->fields, lacks_energy);
  laws_ = Laws(*state_.dynamics, box(), *state_.clock);
  Solver const solver = ready_for_charges(*state_.solver, box());
  coulomb_ = solver.pair(box());
  sort_into_cells(matrix_.longest_range());
  squared_charges_ = squared_charges_at_start_ = state_.charges.squares;

  if (!solver.has_mesh()) {
    long_range_.reset();
    return;
  }
  Ewald const ewald(solver, box());
  if (!long_range_ || long_range_->ewald() != ewald) long_range_.emplace(ewald);
  charges_.clear();
  for (Actor const& actor : actors_) {
    if (actor.charge != 0) charges_.push_back({actor.folded, actor.image, actor.charge});
  }
  long_range_->reset(charges_);
}

void TrialWorld::sort_into_cells(double range) {
  range_ = range;
  cells_ = range > 0 ? PointCells(box(), range) : PointCells();
  charge_cells_ = coulomb_.cutoff > 0 ? PointCells(box(), coulomb_.cutoff) : PointCells();
  for (auto slot = static_cast<Index>(actors_.size()); slot-- > 0;) enter(slot);
}

void TrialWorld::enter(Index slot) {
  Actor const& actor = actors_[slot];
  if (range_ > 0) cells_.insert(slot, actor.folded);
  if (coulomb_.cutoff > 0 && actor.charge != 0) charge_cells_.insert(slot, actor.folded);
}

void TrialWorld::leave(Index slot) {
  cells_.erase(slot);
  charge_cells_.erase(slot);
}

std::span<ParticleId const> TrialWorld::ids_of_type(int type) const {
  auto const found = by_type_.find(type);
  return found == by_type_.end() ? std::span<ParticleId const>() : found->second;
}

void TrialWorld::keep_molecules_whole(Trial& trial) const {
  std::map<ParticleId, Actor*> waiting;
  for (auto& [slot, after, moves] : trial) {
    if (after && !after->is_new && !directory_.bonds_with(after->id).empty())
      waiting[after->id] = &*after;
  }
  auto const for_each_partner = [&](ParticleId id, auto visit) {
    for (Bond const& bond : directory_.bonds_with(id)) bond.for_each_member(visit);
  };
  std::vector<Actor const*> anchors;
  for (auto const& [id, actor] : waiting) {
    for_each_partner(id, [&](ParticleId partner) {
      Index const slot = slot_of(partner);
      if (slot != not_found && !actors_[slot].is_new && !waiting.contains(partner))
        anchors.push_back(&actors_[slot]);
    });
  }
  while (!waiting.empty()) {
    if (anchors.empty()) {  // a whole molecule has moved
      Actor* const first = waiting.extract(waiting.begin()).mapped();
      first->image = actors_[slot_of(first->id)].image;
      anchors.push_back(first);
    }
    Actor const& anchor = *anchors.back();
    anchors.pop_back();
    for_each_partner(anchor.id, [&](ParticleId partner) {
      auto const found = waiting.extract(partner);
      if (!found) return;
      found.mapped()->image = image_next_to(anchor, found.mapped()->folded, box());
      anchors.push_back(found.mapped());
    });
  }
}

bool TrialWorld::has_outgrown_solver() const {
  return state_.solver->p3m.retunes && squared_charges_ > 2 * squared_charges_at_start_;
}

void TrialWorld::insert(Actor const& actor) {
  actors_.push_back(actor);
  index_.push_back(actor.id);
  ids_.insert(actor.id);
  enter(static_cast<Index>(actors_.size() - 1));
  std::vector<ParticleId>& alike = by_type_[actor.type];
  alike.insert(std::ranges::lower_bound(alike, actor.id), actor.id);
  squared_charges_ += actor.charge * actor.charge;
}

void TrialWorld::erase(ParticleId id) {
  Index const slot = slot_of(id);
  std::vector<ParticleId>& alike = by_type_[actors_[slot].type];
  alike.erase(std::ranges::lower_bound(alike, id));
  squared_charges_ -= actors_[slot].charge * actors_[slot].charge;
  ids_.erase(id);

  auto const last = static_cast<Index>(actors_.size() - 1);
  leave(slot);
  leave(last);
  index_.swap_remove(slot);
  actors_[slot] = actors_[last];
  actors_.pop_back();
  if (slot != last) enter(slot);
}

void TrialWorld::accept(Trial const& trial) {
  if (long_range_) long_range_->accept();
  std::vector<ParticleId> earlier;  // since the slots change on the way
  for (auto const& [slot, after, moves] : trial) {
    if (slot == not_found) continue;
    Actor const& actor = actors_[slot];
    earlier.push_back(actor.id);
    if (after) continue;
    edited_.erase(actor.id);
    if (!actor.is_new) removed_.push_back(actor.id);
  }
  for (ParticleId const id : earlier) erase(id);
  for (auto const& [slot, after, moves] : trial) {
    if (!after) continue;
    insert(*after);
    edited_.insert(after->id);
  }
}

Outcome TrialWorld::take_outcome() {
  Outcome outcome{.removed = std::exchange(removed_, {})};
  for (ParticleId const id : std::exchange(edited_, {})) {
    Actor& actor = actors_[slot_of(id)];
    outcome.edited.push_back(actor);
    actor.is_new = actor.has_moved = false;
  }
  return outcome;
}

}  // namespace doppio
