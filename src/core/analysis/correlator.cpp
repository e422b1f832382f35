#include "analysis/correlator.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <numeric>

namespace doppio {
namespace {

constexpr ErrorKind refusal = ErrorKind::invalid_argument;

double size_of(Extents const& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>());
}

}  // namespace

Correlator::Correlator(Settings const& given) : settings(given) {
  constexpr double most_lags_per_level = 1e7;
  double const longest = settings.longest_lag;
  int& lags = settings.lags_per_level;
  if (bool const is_usable = longest > 1 && longest < 0x1p60; !is_usable) {
    fail(refusal, "tau_max must be more than delta_N time steps, and below 2^60 of these");
  }
  double const wanted = lags == 1 ? 2 * std::ceil(longest / 2) : lags;
  if (wanted < 2 || wanted > most_lags_per_level || std::fmod(wanted, 2) != 0) {
    fail(refusal, "tau_lin must be even, and from 2 to ", most_lags_per_level, "; it is ", wanted);
  }
  lags = static_cast<int>(wanted);
  Vec3d const& widths = settings.squared_widths;
  if (settings.operation == Operation::fcs && !(std::min({widths.x, widths.y, widths.z}) > 0)) {
    fail(refusal, "fcs_acf needs three positive args");
  }
  double const levels = longest < lags ? 1 : std::ceil(1 + std::log2(longest / (lags - 1)));
  memory.received.resize(static_cast<std::size_t>(levels));
}

Extents Correlator::shape_for(Extents const& first, Extents const& second) const {
  double const a = size_of(first);
  double const b = size_of(second);
  Operation const operation = settings.operation;
  if (a == 0 || b == 0) fail(refusal, "a correlator cannot take an empty observable");
  if (a != b && operation != Operation::tensor) {
    fail(refusal, "obs1 has ", a, " values and obs2 ", b, ", and this operation needs as many");
  }
  if (operation == Operation::fcs && first.back() != 3) {
    fail(refusal, "fcs_acf needs an observable whose last axis has 3 components");
  }
  Extents shape = first;
  if (operation == Operation::scalar) shape = {1};
  if (operation == Operation::tensor)
    shape = {static_cast<std::size_t>(a), static_cast<std::size_t>(b)};
  if (operation == Operation::fcs) shape.pop_back();
  if (static_cast<double>(lag_count()) * (size_of(shape) + 2 * (a + b)) >
      limits::values_in_a_result) {
    fail(refusal, "this correlator would hold more than ", limits::values_in_a_result, " numbers");
  }
  return shape;
}

std::size_t Correlator::lag_count() const {
  return 1 + (memory.received.size() + 1) * (settings.lags_per_level / 2);
}

template <class Visit> void Correlator::for_each_lag(Visit visit) const {
  int const lags = settings.lags_per_level;
  for (int level = 0; level < std::ssize(memory.received); ++level) {
    for (int lag = level == 0 ? 0 : lags / 2 + 1; lag <= lags; ++lag) visit(level, lag);
  }
}

std::vector<double> Correlator::lags() const {
  std::vector<double> all;
  for_each_lag([&](int level, int lag) { all.push_back(std::ldexp(lag, level)); });
  return all;
}

std::vector<std::int64_t> Correlator::sample_sizes() const {
  std::vector<std::int64_t> sizes;
  for_each_lag([&](int level, int lag) {
    sizes.push_back(std::max<std::int64_t>(memory.received[level] - lag, 0));
  });
  return sizes;
}

std::vector<double> Correlator::averages() const {
  std::vector<std::int64_t> const sizes = sample_sizes();
  std::vector<double> values = memory.sums;
  std::size_t const width = values.size() / sizes.size();
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] /= static_cast<double>(std::max<std::int64_t>(sizes[k / width], 1));
  }
  return values;
}

void Correlator::add(Sample const& first, Sample const& second) {
  if (memory.is_finalized) fail(ErrorKind::invalid_state, "this correlator has been finalized");
  auto const width = static_cast<std::size_t>(size_of(shape_for(first.shape, second.shape)));
  std::size_t const slots = memory.received.size() * (settings.lags_per_level + 1);
  memory.first.resize(slots * first.values.size());
  memory.second.resize(slots * second.values.size());
  memory.sums.resize(lag_count() * width);
  receive(0, first.values, second.values);
}

void Correlator::finalize() {
  if (memory.is_finalized) fail(ErrorKind::invalid_state, "this correlator has been finalized");
  for (int level = 0; level < std::ssize(memory.received); ++level) {
    std::int64_t const count = memory.received[level];
    std::int64_t const handed = std::max<std::int64_t>(count - settings.lags_per_level, 0) / 2;
    for (std::int64_t pair = handed; pair < count / 2; ++pair) hand_on(level, pair);
  }
  memory.is_finalized = true;
}

std::span<double> Correlator::held(std::vector<double>& rings, int level,
                                   std::int64_t number) const {
  std::int64_t const ring = settings.lags_per_level + 1;
  std::size_t const width = rings.size() / (memory.received.size() * ring);
  return std::span(rings).subspan((level * ring + number % ring) * width, width);
}

// NOLINTBEGIN(misc-no-recursion): one call for each level
void Correlator::receive(int level, std::span<double const> first, std::span<double const> second) {
  int const lags = settings.lags_per_level;
  std::int64_t const number = memory.received[level]++;
  // The oldest sample is about to lose its place.
  if (number > lags && (number - lags) % 2 == 1) hand_on(level, (number - lags) / 2);
  std::ranges::copy(first, held(memory.first, level, number).begin());
  std::ranges::copy(second, held(memory.second, level, number).begin());

  std::size_t const width = memory.sums.size() / lag_count();
  for (int lag = level == 0 ? 0 : lags / 2 + 1; lag <= lags && lag <= number; ++lag) {
    std::size_t const row = lag + static_cast<std::size_t>(level) * (lags / 2);
    correlate(held(memory.first, level, number - lag), second, &memory.sums[row * width]);
  }
}

void Correlator::hand_on(int level, std::int64_t pair) {
  if (level + 1 == std::ssize(memory.received)) return;
  auto const compressed = [&](std::vector<double>& rings, Compression how) {
    auto const earlier = held(rings, level, 2 * pair);
    auto const later = held(rings, level, 2 * pair + 1);
    auto const kept = how == Compression::keep_later ? later : earlier;
    std::vector<double> values(kept.begin(), kept.end());
    for (std::size_t k = 0; how == Compression::mean && k < values.size(); ++k) {
      values[k] = (earlier[k] + later[k]) / 2;
    }
    return values;
  };
  receive(level + 1, compressed(memory.first, settings.of_first),
          compressed(memory.second, settings.of_second));
}
// NOLINTEND(misc-no-recursion)

void Correlator::correlate(std::span<double const> a, std::span<double const> b,
                           double* sums) const {
  switch (settings.operation) {
    case Operation::scalar:
      *sums += std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
      break;
    case Operation::componentwise:
      for (std::size_t k = 0; k < a.size(); ++k) sums[k] += a[k] * b[k];
      break;
    case Operation::square_distance:
      for (std::size_t k = 0; k < a.size(); ++k) sums[k] += (a[k] - b[k]) * (a[k] - b[k]);
      break;
    case Operation::tensor:
      for (double const left : a) {
        for (double const right : b) *sums++ += left * right;
      }
      break;
    case Operation::fcs:
      for (std::size_t k = 0; k < a.size(); k += 3) {
        Vec3d const move{a[k] - b[k], a[k + 1] - b[k + 1], a[k + 2] - b[k + 2]};
        *sums++ += std::exp(-dot(move, over(move, settings.squared_widths)));
      }
      break;
  }
}

}  // namespace doppio
