#include "cuda/cuda_engine.hpp"

#include <array>

namespace doppio::cuda {
namespace {

/// What any rank has to say about a step whose move is made, and whose forces are not.
struct Vote {
  bool follows_the_last;  ///< the step before has had a fault
  bool is_last;
  bool needs_lists;
  bool is_unsettled;  ///< steepest descent goes on

  void count(Communicator const& ranks) {
    std::array const items{&follows_the_last, &is_last, &needs_lists, &is_unsettled};
    std::array<double, items.size()> votes{};
    for (std::size_t k = 0; k < items.size(); ++k) votes[k] = *items[k] ? 1 : 0;
    ranks.max(votes);
    for (std::size_t k = 0; k < items.size(); ++k) *items[k] = votes[k] > 0;
  }
};

}  // namespace

void CudaEngine::rebuild_in_run(Step step) {
  try {
    ranks_.fail_together_or_end_job([&] {
      if (state_.box->edges != laid_out_edges_) ranks_.fail_together([&] { lay_out_space(); });
      redistribute(step, /*in_run=*/true);
      build_lists(step);
    });
  } catch (...) {
    give_up_at(step);
    throw;
  }
}

void CudaEngine::evaluate_with_halo(Step step, Ending ending) {
  if (domain_ && !host_terms_.any() && !coulomb_.any()) {
    launch_step(launcher_, device_, precision_, {step}, ending, Share::interior);
    domain_->deliver_halo(device_, step);
    launch_step(launcher_, device_, precision_, {step}, ending, Share::boundary);
    return;
  }
  if (domain_) domain_->deliver_halo(device_, step);
  evaluate(step, ending);
}

// The interior waits for the vote. Started sooner, it would overwrite the input of the step before,
// which a fault on another rank may yet make the last.
Step CudaEngine::run_paced(Step last, Interrupt const& interrupt) {
  bool const can_settle = device_.motion.descends && device_.motion.descent.f_max > 0;
  launch_move(launcher_, device_, now_);
  for (Step step = now_ + 1;; ++step) {
    if (domain_) domain_->pack_halo(device_, step);
    read_control();
    Vote vote{.follows_the_last = control_.last_step < step || host_faults_.lowest(),
              .is_last = step == last || control_.last_step == step || (interrupt && interrupt()),
              .needs_lists = control_.stale_at == step ||
                             step - control_.built_at >= device_.lists.longest_life,
              .is_unsettled = !can_settle || control_.unsettled_at == step};
    vote.count(ranks_);
    if (vote.follows_the_last) {
      finish_again(step - 1);
      return step - 1;
    }
    if (!vote.is_unsettled) {
      control_.converged = true;
      control_.last_step = step - 1;
      return step;
    }

    Ending const ending = vote.is_last ? Ending::finish_step : Ending::start_another;
    if (vote.needs_lists) {
      rebuild_in_run(step);
      evaluate(step, ending);
    } else {
      evaluate_with_halo(step, ending);
    }
    if (vote.is_last) {
      read_control();
      return step;
    }
  }
}

}  // namespace doppio::cuda
