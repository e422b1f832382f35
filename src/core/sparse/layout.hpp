#pragma once

#include <cstdint>

namespace doppio::sparse {

enum class Format : std::uint8_t { csr, coo };

/// Apart from the first, as cuSPARSE names them.
enum class Algorithm : std::uint8_t {
  repeatable,  ///< whichever gives the same bits every time, for the format and the operand
  alg_default,
  csr_alg1,
  csr_alg2,
  csr_alg3,
  coo_alg1,
  coo_alg2,
  coo_alg3,
  coo_alg4,
};

constexpr bool fits(Algorithm algorithm, Format format) {
  return algorithm <= Algorithm::alg_default ||
         (algorithm >= Algorithm::coo_alg1) == (format == Format::coo);
}

/// How a device stores a matrix and multiplies with it. The host has one way only.
struct Layout {
  Format format = Format::csr;
  Algorithm algorithm = Algorithm::repeatable;
  bool has_wide_indices = false;

  bool operator==(Layout const&) const = default;
};

}  // namespace doppio::sparse
