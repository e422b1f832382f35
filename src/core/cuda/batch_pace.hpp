#pragma once

#include "cuda/control.hpp"

#include <algorithm>
#include <chrono>

namespace doppio::cuda {

/// Chooses how many steps go out before the host looks for an interrupt. That changes no result, so
/// it may follow the clock.
class BatchPace {
 public:
  static constexpr Step largest = 64;

  Step size() const { return size_; }
  /// For when steps may have become much slower.
  void restart() { size_ = 2; }

  void start_timing() { looked_at_ = Clock::now(); }
  /// When a batch has ended. It may have been the one before the last, and half as large.
  void note_batch() {
    constexpr std::chrono::milliseconds longest(40);
    auto const took = Clock::now() - looked_at_;
    if (took > longest) size_ = std::max<Step>(size_ / 2, 1);
    if (took < longest / 4) size_ = std::min(2 * size_, largest);
    start_timing();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Step size_ = 2;
  Clock::time_point looked_at_;
};

}  // namespace doppio::cuda
