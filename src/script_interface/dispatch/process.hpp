#pragma once

#include "script_interface/dispatch/dispatcher.hpp"
#include "script_interface/object/registry.hpp"

#include <optional>
#include <string>

namespace doppio::script {

/// This process's part in the job. MPI starts and ends once per process, which makes this the one
/// place with global state, and the only one that names MPI_COMM_WORLD.
struct Process {
  /// Null on a rank other than 0, for which the job is over when it gets to see this.
  Dispatcher* dispatcher = nullptr;
  bool started_mpi = false;
  /// The value that claim_variable was set to, for hosts that keep a copy of the environment.
  std::string claim;
};

/// Joins the job, unless the process has done so before. MPI starts only if a launcher has started
/// several tasks. On ranks other than 0 it returns when the script on rank 0 has ended.
///
/// A host that has started MPI may confine the job to a `communicator`, given as Fortran's handle.
Process const& join_job(Registry const& registry, std::optional<int> communicator = {});

bool has_joined_job();

/// Dismisses the other ranks, and finalises MPI if join_job has started it.
void leave_job() noexcept;

}  // namespace doppio::script
