#pragma once

// A checksum of a whole HDF5 file, in the block at its start that HDF5 leaves to its user. HDF5's
// own checksums cover neither contiguous data nor the gaps between objects.

#include "io/posix_file.hpp"

#include <cstddef>
#include <cstdint>

namespace doppio::io {

inline constexpr std::size_t seal_bytes = 512;

void seal(PosixFile const& file);

enum class Seal : std::uint8_t {
  whole,
  broken,
  foreign,  ///< there is none, or one of a kind that this release does not make
};

Seal examine_seal(PosixFile const& file);

}  // namespace doppio::io
