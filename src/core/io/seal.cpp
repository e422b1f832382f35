#include "io/seal.hpp"

#include "base/error.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <iomanip>
#include <string>
#include <vector>

namespace doppio::io {
namespace {

constexpr char const* opening = "Doppio checkpoint\nbytes ";
constexpr char const* hash_label = "\nxxh3 ";

std::string seal_of(PosixFile const& file) {
  std::uint64_t const size = file.size();
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  std::vector<std::byte> block(std::size_t{1} << 18U);  // stays in the cache
  for (std::uint64_t offset = seal_bytes; offset < size; offset += block.size()) {
    auto const part = std::span(block).first(std::min<std::uint64_t>(block.size(), size - offset));
    file.read(offset, part);
    XXH3_64bits_update(&state, part.data(), part.size());
  }
  std::string text = concat(opening, size, hash_label, std::hex, std::setfill('0'), std::setw(16),
                            XXH3_64bits_digest(&state), '\n');
  text.resize(seal_bytes);
  return text;
}

}  // namespace

void seal(PosixFile const& file) {
  std::string const text = seal_of(file);
  file.write(0, std::as_bytes(std::span(text)));
}

Seal examine_seal(PosixFile const& file) {
  std::string text(std::min<std::uint64_t>(seal_bytes, file.size()), ' ');
  file.read(0, std::as_writable_bytes(std::span(text)));
  if (!text.starts_with(opening) || text.find(hash_label) == std::string::npos)
    return Seal::foreign;
  return text == seal_of(file) ? Seal::whole : Seal::broken;
}

}  // namespace doppio::io
