#include "parallel/team.hpp"

#include "base/error.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <thread>
#include <utility>

namespace doppio {
namespace {

/// Unwinds a thread that would wait for ever.
struct Abandoned : std::exception {};

/// The child of a fork would wait for OpenMP's idle threads, which it has not inherited.
void release_threads_before_forks() {
  [[maybe_unused]] static int const registered =
      pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}

/// Waits a little for `is_done`, without the delay of waking up, and returns whether it is.
///
/// A yield can hand the core to another program for a whole time slice, while a sleeper is let in
/// as soon as it wakes. So a thread that has lost its core stops yielding for a while.
bool poll(auto const& is_done) {
  using Clock = std::chrono::steady_clock;
  constexpr int spins = 2000;
  constexpr int yields = 4000;
  constexpr std::chrono::microseconds long_yield{500};
  constexpr int pause_per_loss = 50;
  thread_local Clock::time_point yields_from;

  for (int turn = 0; turn < spins; ++turn) {
    if (is_done()) return true;
  }
  auto now = Clock::now();
  for (int turn = 0; turn < yields && now >= yields_from && !is_done(); ++turn) {
    std::this_thread::yield();
    auto const before = std::exchange(now, Clock::now());
    if (now - before > long_yield)
      yields_from = now + pause_per_loss * std::min<Clock::duration>(now - before, 10 * long_yield);
  }
  return is_done();
}

}  // namespace

void Team::run(std::function<void(int)> const& work) {
  release_threads_before_forks();
  arrived_ = 0;
  phase_ = 0;
  std::vector<std::exception_ptr> failures(size());
  std::atomic<int> granted = size();
#pragma omp parallel num_threads(size())
  {
    int const thread = omp_get_thread_num();
    try {
      if (omp_get_num_threads() == size()) {
        work(thread);
      } else {
        granted = omp_get_num_threads();
      }
    } catch (Abandoned const&) {  // NOLINT(bugprone-empty-catch): another has the error
    } catch (...) {
      failures[thread] = std::current_exception();
      phase_.fetch_or(1);
      wake();
    }
  }
  if (granted != size()) {
    fail(ErrorKind::invalid_state, "OpenMP has given ", granted.load(), " of ", size(),
         " threads; lower 'threads', or unset OMP_DYNAMIC and OMP_THREAD_LIMIT");
  }
  for (std::exception_ptr const& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

// OpenMP's own barrier cannot be given up, and spins for long even if the cores are overbooked.
void Team::meet() {
  unsigned const before = phase_.load(std::memory_order_acquire);
  if (before % 2 == 1) throw Abandoned();
  if (arrived_.fetch_add(1, std::memory_order_acq_rel) == size() - 1) {
    arrived_.store(0, std::memory_order_relaxed);
    phase_.fetch_add(2);
    wake();
  } else if (phase_after(before) == before + 1) {
    throw Abandoned();
  }
}

void Team::let_others_finish() const {
  while (arrived_ < size() - 1 && phase_ % 2 == 0) std::this_thread::yield();
}

unsigned Team::phase_after(unsigned present) {
  auto const has_changed = [&] { return phase_ != present; };
  if (!poll(has_changed)) {
    // The atomic's own wait would yield first.
    std::unique_lock lock(sleep_);
    ++sleepers_;
    change_.wait(lock, has_changed);
    --sleepers_;
  }
  return phase_;
}

void Team::wake() {
  if (sleepers_ == 0) return;
  std::scoped_lock const lock(sleep_);
  change_.notify_all();
}

}  // namespace doppio
