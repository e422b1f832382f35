#pragma once

#include "physics/flux.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace doppio {

/// A concentration that the particles of some types carry.
struct Species {
  std::string name;
  std::vector<int> carriers;  ///< the first `changing` types, then the constant ones
  int changing = 0;
  double initial = 0, decay = 0;
  std::vector<Flux> fluxes;

  SpeciesRule rule() const {
    return {carriers.data(), static_cast<int>(carriers.size()), changing, initial, decay};
  }
};

/// Species k has its values in `column::species(k)`.
struct Transport {
  std::vector<Species> species;
  int substeps = 1;

  /// Zero without fluxes.
  double longest_range() const {
    double longest = 0;
    for (Species const& one : species) {
      for (Flux const& flux : one.fluxes) longest = std::max(longest, flux.cutoff);
    }
    return longest;
  }
};

}  // namespace doppio
