#pragma once

#include <algorithm>
#include <array>

/// The bits of the column `propagation`, which chooses the equations of each particle.
namespace doppio::propagation {

inline constexpr int system_default = 1;
inline constexpr int newton = 2;
inline constexpr int langevin = 4;
inline constexpr int npt = 8;
inline constexpr int site = 16;
inline constexpr int brownian = 128;
inline constexpr int euler = 1024;
inline constexpr int rotational_langevin = 2048;
inline constexpr int rotational_site = 4096;
inline constexpr int rotational_brownian = 8192;
/// In a union of flags this stands for the particles that have none.
inline constexpr int at_rest = 1 << 20;

inline constexpr int any_rotation =
    euler | rotational_langevin | rotational_site | rotational_brownian;

inline bool is_valid(int flags) {
  constexpr int both_langevin = langevin | rotational_langevin;
  constexpr std::array valid{0,
                             system_default,
                             newton,
                             langevin,
                             npt,
                             brownian,
                             euler,
                             rotational_langevin,
                             rotational_brownian,
                             newton | euler,
                             both_langevin,
                             brownian | rotational_brownian,
                             site | rotational_site,
                             site | rotational_site | both_langevin};
  return std::ranges::find(valid, flags) != valid.end();
}

}  // namespace doppio::propagation
