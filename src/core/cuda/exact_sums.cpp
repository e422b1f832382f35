#include "cuda/exact_sums.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace doppio::cuda {
namespace {

double total(double largest, std::span<ExactSums::Limbs const> copies) {
  if (largest == 0 || !std::isfinite(largest)) return largest;
  ExactSums::Limbs sum{0, 0};
  for (auto const& [high, low] : copies) {
    sum.high += high;
    sum.low += low;
  }
  auto const value = [](unsigned long long limb) {
    return static_cast<double>(static_cast<long long>(limb));
  };
  int const bits = ExactSums::bits_per_limb;
  return std::ldexp(value(sum.high) + std::ldexp(value(sum.low), -bits),
                    std::ilogb(largest) + 1 - bits);
}

}  // namespace

std::vector<double> ExactSums::compute(std::size_t count, gpu::Stream const& stream,
                                       std::function<void(View const&)> const& offer) {
  std::size_t const copies = std::clamp<std::size_t>(4096 / count, 1, 256);
  largest_.assign_zeros(count, stream);
  limbs_.assign_zeros(count * copies, stream);
  for (Pass const pass : {Pass::find_scale, Pass::add}) {
    offer({pass, static_cast<unsigned>(copies), largest_.data(), limbs_.data()});
  }

  std::vector<double> sums(count);
  std::vector<Limbs> limbs(limbs_.size());
  stream.copy(sums.data(), largest_.data(), count * sizeof(double));
  stream.copy(limbs.data(), limbs_.data(), limbs.size() * sizeof(Limbs));
  stream.wait();
  for (std::size_t k = 0; k < count; ++k) {
    sums[k] = total(sums[k], std::span(limbs).subspan(k * copies, copies));
  }
  return sums;
}

}  // namespace doppio::cuda
