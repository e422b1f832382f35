#pragma once

#include "cuda/device_state.hpp"
#include "cuda/linked_source.hpp"
#include "engine/engine.hpp"
#include "engine/pair_matrix.hpp"
#include "gpu/buffer.hpp"
#include "gpu/context.hpp"

#include <map>
#include <memory>
#include <span>
#include <tuple>

namespace doppio::cuda {

/// The step with these expressions in it, for the JIT.
gpu::Program linked_program(LinkedShape const& shape, Precision precision, int capability);

template <class Real> TwelveSixForce<Real> force_terms(TwelveSix const& potential) {
  return {.sigma2 = static_cast<Real>(potential.sigma2),
          .stiffness = static_cast<Real>(potential.stiffness()),
          .inner2 = static_cast<Real>(potential.inner2),
          .cutoff2 = static_cast<Real>(potential.cutoff2)};
}

/// Compiles the pair expressions into the step kernel, and holds their constants.
class LinkedPairs {
 public:
  explicit LinkedPairs(gpu::Context& context) : context_(context) {}

  /// Returns the kernel, or null if no pair of the classes that are present would gain by one.
  template <class Real>
  void* update(PairMatrix const& matrix, std::span<int const> present, LinkedTable<Real>& table);

 private:
  void* kernel_of(gpu::Program const& program);

  gpu::Context& context_;
  std::tuple<gpu::Buffer<float>, gpu::Buffer<double>> rows_;
  std::tuple<gpu::Buffer<TwelveSixForce<float>>, gpu::Buffer<TwelveSixForce<double>>> rests_;
  /// By kernel and source. A graph may still name an earlier one.
  std::map<std::string, std::shared_ptr<CUlib_st>> loaded_;
};

}  // namespace doppio::cuda
