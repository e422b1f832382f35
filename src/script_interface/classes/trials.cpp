#include "script_interface/classes/trials.hpp"

#include "script_interface/object/warnings.hpp"

#include <exception>

namespace doppio::script {
namespace {

void repeat(Outcome const& outcome, System& system) {
  ParticleEditor editor = system.simulation.edit_particles();
  editor.remove(outcome.removed);
  for (Actor const& actor : outcome.edited) {
    Vec3d const place = system.state().box->unfolded(actor.folded, actor.image);
    std::array const position{place.x, place.y, place.z};
    std::array const velocity{actor.velocity.x, actor.velocity.y, actor.velocity.z};
    std::array const columns{ColumnValues{column::type.id, std::span(&actor.type, 1)},
                             ColumnValues{column::charge.id, std::span(&actor.charge, 1)},
                             ColumnValues{column::position.id, std::span<double const>(position)},
                             ColumnValues{column::velocity.id, std::span<double const>(velocity)}};
    if (actor.is_new) {
      editor.add({&actor.id, 1}, columns);
    } else {
      editor.write({&actor.id, 1}, std::span(columns).first(actor.has_moved ? 4 : 2));
    }
    system.note_type(actor.type);
  }
}

void share_outcome(Outcome& outcome, bool& is_done, Communicator const& ranks) {
  if (ranks.size() == 1) return;
  Bytes message;
  append(message, is_done);
  append_list(message, std::span(outcome.removed));
  append_list(message, std::span(outcome.edited));
  ranks.broadcast(message);
  ByteReader reader(message);
  is_done = reader.read<bool>();
  outcome.removed = reader.read_list<ParticleId>();
  outcome.edited = reader.read_list<Actor>();
}

}  // namespace

TrialWorld const* Trials::current_world(System const& system) {
  bool const is_current = system.trials && system.trials->current_at_ == system.state().revision();
  return is_current ? &system.trials->world_ : nullptr;
}

void Trials::run(System& system, std::function<bool(TrialWorld&)> const& work) {
  Communicator const& ranks = system.current().ranks();
  system.simulation.refuse_while_leased();
  if (!system.state().callbacks->empty()) {
    fail(ErrorKind::invalid_state, "a trial cannot find the energy of the callback '",
         system.state().callbacks->front().name, "'");
  }
  if (!system.trials) system.trials = std::make_shared<Trials>(system.simulation);
  Trials& self = *system.trials;
  for (bool is_done = false; !is_done;) {
    if (ranks.any(current_world(system) == nullptr ||
                  (ranks.is_root() && self.world_.has_outgrown_solver()))) {
      self.current_at_.reset();
      system.reviewed().settled_state();
      self.world_.gather(ranks);
      ranks.fail_together([&] {
        if (ranks.is_root()) self.world_.arrange();
      });
    }
    std::exception_ptr failure;
    is_done = true;
    try {
      if (ranks.is_root()) is_done = work(self.world_);
    } catch (...) {
      failure = std::current_exception();
    }
    Outcome outcome = self.world_.take_outcome();
    share_outcome(outcome, is_done, ranks);
    repeat(outcome, system);
    self.current_at_ = system.state().revision();
    if (failure) std::rethrow_exception(failure);
  }
  if (char const* const oversight = self.world_.take_oversight()) warn(oversight);
}

}  // namespace doppio::script
