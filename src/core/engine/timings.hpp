#pragma once

#include "parallel/communicator.hpp"

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace doppio {

/// The parts of a step that are timed. A wait for a slower rank counts where it is noticed.
enum class Phase : std::uint8_t {
  motion,
  lists,
  halo,
  pairs,
  bonds,
  electrostatics,
  species,
  callbacks,
  other
};
inline constexpr std::array<std::string_view, 9> phase_names{
    "motion", "lists", "halo", "pairs", "bonds", "electrostatics", "species", "callbacks", "other"};

/// Where the time of some steps has gone on one rank. No choice of an engine depends on it.
struct Timings {
  std::array<double, phase_names.size()> seconds{};
  Volume sent;

  Timings& operator+=(Timings const& other) {
    for (std::size_t k = 0; k < seconds.size(); ++k) seconds[k] += other.seconds[k];
    sent = {sent.messages + other.sent.messages, sent.bytes + other.sent.bytes};
    return *this;
  }
};

class Stopwatch {
 public:
  /// Books the time since the last call.
  void lap(Phase phase) {
    auto const now = std::chrono::steady_clock::now();
    timings.seconds[static_cast<std::size_t>(phase)] +=
        std::chrono::duration<double>(now - last_).count();
    last_ = now;
  }

  Timings timings;

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace doppio
