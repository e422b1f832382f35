#include "script_interface/dispatch/launcher.hpp"

#include <array>
#include <charconv>

namespace doppio::script {
namespace {

struct KnownLauncher {
  char const* name;
  char const* task_count;
};

// Innermost first: within a Slurm job, mpirun starts its daemons through srun. SLURM_NTASKS would
// not do, since the plain shell of a batch job has it too.
constexpr std::array known_launchers{
    KnownLauncher{"Open MPI's mpirun", "OMPI_COMM_WORLD_SIZE"},
    KnownLauncher{"a PMI launcher (MPICH's mpiexec, or srun)", "PMI_SIZE"},
    KnownLauncher{"srun", "SLURM_STEP_NUM_TASKS"},
};

constexpr std::array identifying_variables{"PMIX_NAMESPACE", "PMIX_RANK",    "PMI_RANK",
                                           "PMI_FD",         "SLURM_JOB_ID", "SLURM_STEP_ID"};

}  // namespace

std::optional<Launcher> find_launcher(Environment const& environment) {
  for (KnownLauncher const& known : known_launchers) {
    std::string const count = environment(known.task_count);
    if (count.empty()) continue;
    Launcher launcher{.name = known.name, .task_identity = count};
    std::from_chars(count.data(), count.data() + count.size(), launcher.task_count);
    for (char const* name : identifying_variables) {
      launcher.task_identity.append(":").append(environment(name));
    }
    if (launcher.task_identity == environment(claim_variable)) break;
    return launcher;
  }
  return std::nullopt;
}

}  // namespace doppio::script
