#pragma once

#include "physics/samples.hpp"

#include <span>
#include <string>

namespace doppio::cuda {

/// All that the compiler is told. It has no constants, so new ones need no new code.
struct LinkedShape {
  std::span<Samples const> programs;
  bool pairs_are_alike = false, has_twelve_six = false, has_unlinked_pairs = false;
};

/// CUDA C++ for the functions that the form `linked` calls. Nothing of the programs gets into it
/// but their checked operations and indices.
std::string linked_source(LinkedShape const& shape);

}  // namespace doppio::cuda
