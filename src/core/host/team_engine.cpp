#include "host/team_engine.hpp"

#include "base/error.hpp"
#include "parallel/messages.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

namespace doppio::host {
namespace {

template <class T> void update(Tracked<T>& copy, Tracked<T> const& original) {
  if (copy.revision() != original.revision()) copy = original;
}

/// All but the particles.
void copy_settings(State& copy, State const& state) {
  update(copy.pair_table, state.pair_table);
  update(copy.bond_table, state.bond_table);
  update(copy.dynamics, state.dynamics);
  update(copy.list_settings, state.list_settings);
  update(copy.constraints, state.constraints);
  update(copy.solver, state.solver);
  update(copy.transport, state.transport);
  // These also change without a new revision.
  copy.box = state.box;
  copy.clock = state.clock;
  copy.callbacks = state.callbacks;
  copy.charges = state.charges;
  copy.piston = state.piston;
}

template <class T>
void copy_rows(Column<T> column, ColumnView<T const> from, std::size_t count, ColumnView<T> to) {
  for (int axis = 0; axis < column.info().width; ++axis)
    std::copy_n(from.component(axis), count, to.component(axis));
}

auto revisions_of(Particles const& particles) {
  std::array<Revision, column_table.size()> revisions{};
  for (ColumnId id = 0; id < revisions.size(); ++id) revisions[id] = particles.revision(id);
  return revisions;
}

}  // namespace

bool TeamEngine::is_outdated() const {
  return ranks_.any(structure_at_ != state_.structure_revision());
}

void TeamEngine::hand_out(int thread, bool anew) {
  if (!members_[thread]) {
    members_[thread] =
        std::make_unique<Member>(ranks_.for_thread(team_, thread), make_loops_(), team_.size());
  }
  State& own = members_[thread]->state;
  copy_settings(own, state_);
  own.loads = thread == 0 ? state_.loads : std::vector<Load>(state_.loads.size());
  Particles const& whole = state_.particles;
  std::size_t const first = firsts_[thread];
  if (anew) own.particles.assign(whole, first, firsts_[thread + 1] - first);
  for (ColumnId id = 0; !anew && id < column_table.size(); ++id) {
    if (whole.revision(id) == shared_at_[id]) continue;
    visit_column(id, [&](auto column) {
      copy_rows(column, whole.read(column).from(first), own.particles.size(),
                own.particles.write(column));
    });
  }
  members_[thread]->shared_at = revisions_of(own.particles);
}

void TeamEngine::collect() {
  Particles& whole = state_.particles;
  auto const is_written = [&](ColumnId id) {
    return std::ranges::any_of(members_, [&](auto const& member) {
      return member->state.particles.revision(id) != member->shared_at[id];
    });
  };
  bool const is_reordered = is_written(column::id.id);
  if (is_reordered) {
    std::vector<Particles const*> parts;
    for (int thread = 0; thread < team_.size(); ++thread) {
      parts.push_back(&members_[thread]->state.particles);
      firsts_[thread + 1] = firsts_[thread] + parts.back()->size();
    }
    whole.take_shape_of(parts);
  }
  std::vector<std::function<void(int)>> copies;
  for_each_column([&](auto column) {
    if (!whole.has(column.id) || column.info().access == Access::internal || !is_written(column.id))
      return;
    copies.emplace_back([this, column, to = whole.write(column)](int thread) {
      Particles const& own = members_[thread]->state.particles;
      copy_rows(column, own.read(column), own.size(), to.from(firsts_[thread]));
    });
  });
  if (!copies.empty()) {
    team_.run([&](int thread) {
      for (auto const& copy : copies) copy(thread);
    });
  }

  State const& first = members_.front()->state;
  state_.box = first.box;
  state_.clock = first.clock;
  state_.piston = first.piston;
  state_.loads.assign(first.loads.size(), {});
  for (auto const& member : members_) {
    for (std::size_t k = 0; k < state_.loads.size(); ++k) {
      state_.loads[k].force += member->state.loads[k].force;
      state_.loads[k].normal_force += member->state.loads[k].normal_force;
    }
  }
  shared_at_ = revisions_of(whole);
  structure_at_ = state_.structure_revision();
}

template <class Work> auto TeamEngine::on_each(Work work) {
  bool const anew = is_outdated();
  // Even shares depend on nothing that a checkpoint lacks. The first build puts them right.
  if (anew && !std::exchange(keeps_firsts_, false)) {
    firsts_.resize(team_.size() + 1);
    for (std::size_t k = 0; k < firsts_.size(); ++k)
      firsts_[k] = k * state_.particles.size() / team_.size();
  }
  members_.resize(team_.size());
  structure_at_.reset();
  std::optional<std::invoke_result_t<Work, HostEngine&, int>> result;
  std::atomic<int> agreed = 0;  // on an Error, which ranks throw together
  try {
    team_.run([&](int thread) {
      hand_out(thread, anew);
      try {
        auto own = work(members_[thread]->engine, thread);
        if (thread == 0) result.emplace(std::move(own));
      } catch (Error const&) {
        ++agreed;
        throw;
      }
    });
  } catch (...) {
    // Threads that have stopped at different places may have lost particles. The State is then
    // still as it was before the call.
    if (agreed == team_.size()) {
      collect();
    } else {
      members_.clear();
    }
    throw;
  }
  collect();
  return *std::move(result);  // NOLINT(bugprone-unchecked-optional-access): thread 0 has set it
}

std::optional<Fault> TeamEngine::place_sites() {
  return on_each([](HostEngine& engine, int /*thread*/) { return engine.place_sites(); });
}

std::optional<Fault> TeamEngine::evaluate_forces(StepPlan const& plan) {
  return on_each([&](HostEngine& engine, int /*thread*/) { return engine.evaluate_forces(plan); });
}

Progress TeamEngine::advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) {
  if (steps == 0) return {};
  Interrupt const never;
  return on_each([&](HostEngine& engine, int thread) {
    return engine.advance(plan, steps, thread == 0 ? interrupt : never);
  });
}

MeasurementResult TeamEngine::measure(Quantity quantity) {
  return on_each([&](HostEngine& engine, int /*thread*/) { return engine.measure(quantity); });
}

std::optional<ListOrigin> TeamEngine::list_origin() {
  if (is_outdated()) return std::nullopt;
  std::vector<std::optional<ListOrigin>> parts(team_.size());
  team_.run([&](int thread) { parts[thread] = members_[thread]->engine.list_origin(); });
  std::optional<ListOrigin> whole;
  std::vector<std::int64_t> shares;
  for (auto& part : parts) {
    if (!part) return std::nullopt;
    shares.push_back(std::ssize(part->positions));
    if (whole) {
      whole->positions.insert(whole->positions.end(), part->positions.begin(),
                              part->positions.end());
    } else {
      whole = std::move(part);
    }
  }
  if (whole) whole->shares = on_all(std::move(shares), ranks_);
  return whole;
}

void TeamEngine::resume(ListOrigin const& origin) {
  if (std::ssize(origin.shares) != std::int64_t{ranks_.size()} * team_.size()) return;
  auto const own =
      std::span(origin.shares).subspan(std::size_t{1} * ranks_.rank() * team_.size(), team_.size());
  std::vector<std::size_t> firsts(own.size() + 1);
  std::inclusive_scan(own.begin(), own.end(), firsts.begin() + 1, std::plus(), std::size_t{0});
  if (ranks_.any(!std::ranges::is_sorted(firsts) || firsts.back() != state_.particles.size()))
    return;

  firsts_ = std::move(firsts);
  keeps_firsts_ = true;
  structure_at_.reset();
  on_each([&](HostEngine& engine, int thread) {
    auto const positions = std::span(origin.positions).subspan(firsts_[thread], own[thread]);
    engine.resume(
        {.box = origin.box, .positions = {positions.begin(), positions.end()}, .age = origin.age});
    return true;
  });
}

}  // namespace doppio::host
