#pragma once

#include "state/property.hpp"
#include "state/shared_rows.hpp"

#include <cstdint>

namespace doppio {

/// How a script has changed some rows.
enum class Difference : std::uint8_t {
  none,
  plain,
  /// They have values that only the host can check, or that it will refuse.
  for_the_host,
};

/// Reads and writes whole columns on a device that has all particles.
class ResidentColumns {
 public:
  virtual ~ResidentColumns() = default;

  virtual SharedRows read(Property const& property) = 0;
  virtual Difference compare(Property const& property, SharedRows const& before,
                             SharedRows const& after) = 0;
  /// For a `plain` difference. Particles whose row is the same keep their bits.
  virtual void write(Property const& property, SharedRows const& before,
                     SharedRows const& after) = 0;
  virtual SharedRows on_host(SharedRows const& rows) = 0;
};

}  // namespace doppio
