#pragma once

#include "host/host_engine.hpp"
#include "parallel/team.hpp"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace doppio::host {

/// Runs the stages on several threads of each rank. Each thread is a rank of its own, with a
/// HostEngine and a copy of the State, so that nothing of a step is left to one thread.
///
/// Between two calls the rank's particles are those of one thread after another. A call begins by
/// handing out what has been edited, and ends by collecting what the threads have written.
class TeamEngine final : public Engine {
 public:
  TeamEngine(State& state, Communicator ranks, int threads, std::function<Loops()> make_loops)
      : state_(state),
        ranks_(std::move(ranks)),
        team_(threads),
        make_loops_(std::move(make_loops)) {}

  std::optional<Fault> place_sites() override;
  std::optional<Fault> evaluate_forces(StepPlan const& plan) override;
  Progress advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) override;
  MeasurementResult measure(Quantity quantity) override;
  std::optional<ListOrigin> list_origin() override;
  void resume(ListOrigin const& origin) override;
  double skin() const override { return members_.empty() ? 0 : members_.front()->engine.skin(); }
  std::vector<DevicePart> device_parts() const override { return {}; }

 private:
  using Revisions = std::array<Revision, column_table.size()>;

  struct Member {
    Member(Communicator const& ranks, Loops loops, int threads)
        : engine(state, ranks, std::move(loops), {}, {}, threads) {}

    State state;
    HostEngine engine;
    Revisions shared_at{};
  };

  /// Calls `work(engine, thread)` on all threads, and returns the result of the first.
  template <class Work> auto on_each(Work work);
  /// Collective. Whether the threads no longer have the right particles, or the right lists.
  bool is_outdated() const;
  void hand_out(int thread, bool anew);
  void collect();

  State& state_;
  Communicator ranks_;
  Team team_;
  std::function<Loops()> make_loops_;
  std::vector<std::unique_ptr<Member>> members_;  ///< each made by its thread, in memory near that

  std::vector<std::size_t> firsts_;  ///< of each thread's particles, and then their number
  bool keeps_firsts_ = false;        ///< in the next call, although the threads are outdated
  Revisions shared_at_{};
  std::optional<Revision> structure_at_;
};

}  // namespace doppio::host
