#include "analysis/blocking.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace doppio {
namespace {

int levels_for(std::int64_t count) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count)));
}

}  // namespace

void Blocking::add(std::span<double const> sample) {
  std::size_t const size = sample.size();
  levels.resize(3 * size * levels_for(count + 1));
  ++count;
  std::vector<double> block(sample.begin(), sample.end());
  double* mean = levels.data();
  for (std::int64_t blocks = count;; blocks /= 2, mean += 3 * size) {
    double* const squares = mean + size;
    double* const unpaired = squares + size;
    double const share = 1 / static_cast<double>(blocks);
    for (std::size_t k = 0; k < size; ++k) {  // as Welford does it
      double const deviation = block[k] - mean[k];
      mean[k] += share * deviation;
      squares[k] += deviation * (block[k] - mean[k]);
    }
    if (blocks % 2 == 1) {
      std::ranges::copy(block, unpaired);
      return;
    }
    for (std::size_t k = 0; k < size; ++k) block[k] = (block[k] + unpaired[k]) / 2;
  }
}

std::size_t Blocking::width() const { return levels.size() / 3 / std::max(levels_for(count), 1); }

std::vector<double> Blocking::mean() const { return {levels.data(), levels.data() + width()}; }

std::vector<double> Blocking::variance(int level) const {
  std::int64_t const blocks = count >> level;
  std::vector<double> values(width(), std::numeric_limits<double>::max());
  double const* const squares = levels.data() + (3 * level + 1) * values.size();
  for (std::size_t k = 0; blocks > 1 && k < values.size(); ++k) {
    values[k] = squares[k] / static_cast<double>(blocks - 1);
  }
  return values;
}

// The blocks must be long enough that their remaining correlation matters less than the noise of
// having few: B^3 > 2 n g^2, with g the statistical inefficiency (Lee et al. 2011).
Blocking::Errors Blocking::errors() const {
  constexpr std::int64_t fewest_blocks = 4;
  auto const samples = static_cast<double>(count);
  std::vector<double> const of_samples = variance();
  std::vector<double> squares(of_samples.size());
  std::vector<bool> is_settled(of_samples.size());
  for (int level = 0; level == 0 || count >> level >= fewest_blocks; ++level) {
    double const length = std::ldexp(1, level);
    std::vector<double> const of_blocks = variance(level);
    for (std::size_t k = 0; k < squares.size(); ++k) {
      if (is_settled[k]) continue;
      double const square = of_blocks[k] * length / samples;
      double const inefficiency = of_samples[k] > 0 ? length * of_blocks[k] / of_samples[k] : 0;
      is_settled[k] = length * length * length > 2 * samples * inefficiency * inefficiency;
      squares[k] = is_settled[k] ? square : std::max(squares[k], square);
    }
  }
  for (double& square : squares) square = std::sqrt(square);
  return {std::move(squares), std::ranges::count(is_settled, false) == 0};
}

}  // namespace doppio
