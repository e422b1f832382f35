#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

namespace doppio {

/// The threads of one process, each of which acts as a rank. OpenMP starts and places them.
class Team {
 public:
  explicit Team(int size) : shown_(size) {}

  int size() const { return static_cast<int>(shown_.size()); }

  /// Calls `work(thread)` on each, and is itself thread 0. If any throws, those that wait for it
  /// give up, and this throws the error of the lowest.
  void run(std::function<void(int thread)> const& work);

  /// Within `run`: waits for all threads.
  void meet();
  /// The same, after which each can read what the others show until the next meeting.
  template <class T> void meet_with(int thread, T const& thing) {
    shown_[thread].thing = &thing;
    meet();
  }
  /// In place of that next meeting, for a thread that is about to throw: waits until the others
  /// have come to it, and so have stopped reading.
  void let_others_finish() const;
  template <class T> T const& shown_by(int thread) const {
    return *static_cast<T const*>(shown_[thread].thing);
  }

 private:
  static constexpr int cache_line = 64;
  struct alignas(cache_line) Slot {
    void const* thing = nullptr;
  };

  unsigned phase_after(unsigned present);
  void wake();

  std::vector<Slot> shown_;
  alignas(cache_line) std::atomic<int> arrived_ = 0;
  /// Twice the number of meetings, plus 1 once a thread has left with an error.
  alignas(cache_line) std::atomic<unsigned> phase_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::mutex sleep_;
  std::condition_variable change_;
};

}  // namespace doppio
