#include "script_interface/dispatch/process.hpp"

#include "base/environment.hpp"
#include "base/error.hpp"
#include "script_interface/dispatch/launcher.hpp"
#include "script_interface/dispatch/root_dispatcher.hpp"
#include "script_interface/dispatch/server.hpp"

#include <mpi.h>
#include <pthread.h>

#include <boost/mpi/environment.hpp>
#include <cstdlib>

namespace doppio::script {
namespace {

struct Job {
  Process process;
  RootDispatcher* root = nullptr;
  bool joined = false;
  bool forked = false;
};

// Neither this nor the dispatcher is ever destroyed: threads may still be calling at exit.
Job& job() {
  static Job& instance = *new Job;
  return instance;
}

std::string read_environment(char const* name) { return environment(name).value_or(""); }

bool is_mpi_running() {
  return boost::mpi::environment::initialized() && !boost::mpi::environment::finalized();
}

void start_mpi(Launcher const& launcher) {
  Process& process = job().process;
  if (!boost::mpi::environment::initialized()) {
    int provided = 0;
    BOOST_MPI_CHECK_RESULT(MPI_Init_thread, (nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided));
    process.started_mpi = true;
  }
  process.claim = launcher.task_identity;
  setenv(claim_variable, process.claim.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)

  if (int const size = boost::mpi::communicator().size(); size != launcher.task_count) {
    leave_job();
    fail(ErrorKind::invalid_state, launcher.name, " started ", launcher.task_count,
         " tasks, but MPI counts ", size,
         ". Use the launcher of the MPI library that Doppio was built with; srun may need "
         "--mpi=pmix or --mpi=pmi2");
  }
}

/// Whoever finalises MPI, the other ranks have to be dismissed first, or it would wait for them
/// for ever. MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF.
void stop_root_at_finalize() {
  auto const stop = [](MPI_Comm, int, void*, void*) {
    job().root->stop();
    return MPI_SUCCESS;
  };
  int key = 0;
  BOOST_MPI_CHECK_RESULT(MPI_Comm_create_keyval, (MPI_COMM_NULL_COPY_FN, stop, &key, nullptr));
  BOOST_MPI_CHECK_RESULT(MPI_Comm_set_attr, (MPI_COMM_SELF, key, nullptr));
}

boost::mpi::communicator lent_communicator(int handle) {
  if (job().joined) fail(ErrorKind::invalid_state, "this process has already joined a job");
  if (!is_mpi_running()) fail(ErrorKind::invalid_state, "a communicator needs MPI to be running");
  MPI_Comm ranks = MPI_Comm_f2c(handle);
  int between_groups = 0;
  // Open MPI gives a null pointer for an unknown handle.
  if (ranks == MPI_Comm{} || ranks == MPI_COMM_NULL ||
      MPI_Comm_test_inter(ranks, &between_groups) != MPI_SUCCESS || between_groups != 0) {
    fail(ErrorKind::invalid_argument, handle, " is not Fortran's handle of an intracommunicator");
  }
  return {ranks, boost::mpi::comm_attach};
}

void become_root(boost::mpi::communicator const& ranks) {
  job().root = new RootDispatcher(ranks);
  job().process.dispatcher = job().root;
  stop_root_at_finalize();
  pthread_atfork(nullptr, nullptr, [] {
    job().forked = true;
    job().root->disown();
  });
}

}  // namespace

Process const& join_job(Registry const& registry, std::optional<int> communicator) {
  auto const ranks = communicator ? lent_communicator(*communicator) : boost::mpi::communicator();
  if (job().joined) return job().process;

  auto const launcher = find_launcher(read_environment);
  if (launcher && launcher->task_count > 1 && !boost::mpi::environment::finalized()) {
    start_mpi(*launcher);
  }
  job().joined = true;

  // MPI may also have been started by the host program, under a launcher unknown to us.
  if (!is_mpi_running() || ranks.size() == 1) {
    job().process.dispatcher = make_serial_dispatcher().release();
  } else if (ranks.rank() == 0) {
    become_root(ranks);
  } else {
    serve(registry, ranks);
  }
  return job().process;
}

bool has_joined_job() { return job().joined; }

void leave_job() noexcept {
  if (job().forked) return;
  if (job().root != nullptr) job().root->stop();
  int finalized = 0;
  if (job().process.started_mpi && MPI_Finalized(&finalized) == MPI_SUCCESS && finalized == 0) {
    MPI_Finalize();
  }
}

}  // namespace doppio::script
