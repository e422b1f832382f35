#pragma once

// A checksum of a whole HDF5 file, in the block at its start that HDF5 leaves to its user. HDF5's
// own checksums cover neither contiguous data nor the gaps between objects.

#include "io/posix_file.hpp"

#include <cstddef>

namespace doppio::io {

inline constexpr std::size_t seal_bytes = 512;

void seal(PosixFile const& file);
bool is_sealed(PosixFile const& file);

}  // namespace doppio::io
