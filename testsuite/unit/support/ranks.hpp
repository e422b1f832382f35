#pragma once

#include "parallel/communicator.hpp"

namespace doppio::test {

/// All ranks if the test program was given `--mpi`, else one rank without MPI.
Communicator all_ranks();

}  // namespace doppio::test
