#include "parallel/team.hpp"

#include "base/error.hpp"

#include <omp.h>
#include <pthread.h>

#include <exception>
#include <thread>

namespace doppio {
namespace {

/// Unwinds a thread that would wait for ever.
struct Abandoned : std::exception {};

/// The child of a fork would wait for OpenMP's idle threads, which it has not inherited.
void release_threads_before_forks() {
  [[maybe_unused]] static int const registered =
      pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}

/// OpenMP's own barrier cannot be given up, and spins for long even if the cores are overbooked.
unsigned next_value(std::atomic<unsigned> const& phase, unsigned present) {
  constexpr int spins = 2000;
  constexpr int yields = 4000;
  for (int turn = 0; turn < spins + yields; ++turn) {
    if (unsigned const found = phase.load(std::memory_order_acquire); found != present)
      return found;
    if (turn >= spins) std::this_thread::yield();
  }
  phase.wait(present, std::memory_order_acquire);
  return phase.load(std::memory_order_acquire);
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
      phase_.notify_all();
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

void Team::meet() {
  unsigned const before = phase_.load(std::memory_order_acquire);
  if (before % 2 == 1) throw Abandoned();
  if (arrived_.fetch_add(1, std::memory_order_acq_rel) == size() - 1) {
    arrived_.store(0, std::memory_order_relaxed);
    phase_.fetch_add(2);
    phase_.notify_all();
  } else if (next_value(phase_, before) == before + 1) {
    throw Abandoned();
  }
}

}  // namespace doppio
