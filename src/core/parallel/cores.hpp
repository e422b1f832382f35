#pragma once

#include "parallel/communicator.hpp"

#include <span>
#include <string>
#include <vector>

namespace doppio {

/// Where one rank may run.
struct CoreClaim {
  std::string host;
  std::vector<int> cores;
  double quota;  ///< in cores, for all ranks of its container
};

/// How many threads every rank can have without two on one core. At least 1.
int fair_share(std::span<CoreClaim const> claims);

/// Collective. OMP_NUM_THREADS if that is set, else the fair share.
int available_threads(Communicator const& ranks);

}  // namespace doppio
