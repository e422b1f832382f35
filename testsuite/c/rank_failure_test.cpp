// test_c_rank_failure ENGINE PHASE SHARES FIRST: lets an allocation fail on rank 1 during a call.
// The ENGINE is one_thread, threads or gpu.
//
// It counts the allocations that the call makes there, and divides them into SHARES, or takes each
// by itself if that is 0. From share number FIRST on, it repeats the call on a new System and has
// the allocation in the middle of the share fail. check_rank_failure.sh goes on where a job ends.

#include "support.hpp"

#include <mpi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <iostream>
#include <new>

namespace {

/// In memory that rank 0 shares with rank 1, which is inside doppio_initialize all the time.
struct Plan {
  std::atomic<std::int64_t> allocations = 0;
  std::atomic<std::int64_t> failing = -1;
};

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
Plan* plan_to_follow = nullptr;  ///< only on rank 1
std::atomic<bool> has_failed = false;
thread_local bool awaits_messages = false;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

}  // namespace

// NOLINTBEGIN(cppcoreguidelines-no-malloc, readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t bytes) {
  if (awaits_messages) {  // a failure here would free the memory that MPI is about to write
    std::cerr << "an allocation while messages are on their way\n";
    std::abort();
  }
  if (plan_to_follow != nullptr && plan_to_follow->allocations++ == plan_to_follow->failing) {
    has_failed = true;
    throw std::bad_alloc();
  }
  if (void* const memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t bytes, std::nothrow_t const& /*tag*/) noexcept {
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }

extern "C" int MPI_Irecv(void* data, int count, MPI_Datatype type, int source, int tag,
                         MPI_Comm ranks, MPI_Request* request) {
  awaits_messages = true;
  return PMPI_Irecv(data, count, type, source, tag, ranks, request);
}
extern "C" int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  awaits_messages = false;
  return PMPI_Waitall(count, requests, statuses);
}

/// A rank that has failed waits ten seconds for the others, while they spin. This shortens that.
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  auto const status = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (has_failed && clock == CLOCK_MONOTONIC) {
    constexpr std::int64_t second = 1'000'000'000;
    std::int64_t const now = time->tv_sec * second + time->tv_nsec;
    static std::int64_t const start = now;
    std::int64_t const hurried = start + 100 * (now - start);
    *time = {hurried / second, hurried % second};
  }
  return status;
}
// NOLINTEND(cppcoreguidelines-no-malloc, readability-inconsistent-declaration-parameter-name)

namespace doppio::test {
namespace {

/// Charged dimers with a pair potential and a thermostat, so fast that each step moves some to
/// another rank.
struct Model {
  static constexpr std::int64_t count = 64;

  explicit Model(std::string const& engine) {
    if (engine == "threads") check(doppio_set(system, "threads", doppio_integer(2)));
    if (engine == "gpu") check(doppio_set(system, "acceleration", doppio_text("gpu-cuda")));
    check(doppio_set(system, "math_mode", doppio_text("fp64")));
    std::vector<double> pos;
    std::vector<double> q;
    std::vector<std::int64_t> ids;
    for (std::int64_t id = 0; id < count; ++id) {
      for (std::int64_t const place : {id % 4, id / 4 % 4, id / 16})
        pos.push_back(2.5 * static_cast<double>(place) + 2.4);
      q.push_back(id % 2 == 0 ? 1 : -1);
      ids.push_back(id);
    }
    all = call(particles, "add",
               {{"pos", doppio_real_matrix(count, 3, pos.data())},
                {"v", doppio_real_vector(3, box.data())},
                {"q", doppio_real_vector(count, q.data())}});
    doppio_handle spring = create("HarmonicBond", {{"k", doppio_real(2)}, {"r_0", doppio_real(2)}});
    call(part("BondedInteractions"), "add", {{"bond", doppio_object(spring)}});
    call(particles, "add_bonds",
         {{"bond", doppio_object(spring)},
          {"ids", doppio_integer_matrix(count / 2, 2, ids.data())}});
    call(create("HatInteraction", {{"interactions", doppio_object(part("NonBondedInteractions"))},
                                   {"type_a", doppio_integer(0)},
                                   {"type_b", doppio_integer(0)}}),
         "set_params", {{"F_max", doppio_real(1)}, {"cutoff", doppio_real(3)}});
    call(part("Thermostat"), "set_langevin",
         {{"kT", doppio_real(1)}, {"gamma", doppio_real(1)}, {"seed", doppio_integer(1)}});
    doppio_handle p3m = create("P3M", {{"prefactor", doppio_real(1)},
                                       {"accuracy", doppio_real(1)},
                                       {"mesh", doppio_integer(8)},
                                       {"cao", doppio_integer(3)},
                                       {"r_cut", doppio_real(3)},
                                       {"alpha", doppio_real(0.6)},
                                       {"tune", doppio_boolean(0)}});
    check(doppio_set(part("Electrostatics"), "solver", doppio_object(p3m)));
  }

  doppio_handle part(char const* class_name) const {
    return create(class_name, {{"system", doppio_object(system)}});
  }
  doppio_status run(std::int64_t steps) const {
    return try_call(integrator, "run", {{"steps", doppio_integer(steps)}});
  }
  void set_skin(double skin) const { check(doppio_set(cells, "skin", doppio_real(skin))); }
  /// Returns when the other ranks have caught up, and are done.
  void wait() const { call(particles, "read_q", {{"id", all}}); }

  doppio_handle system = create(
      "System", {{"box_l", doppio_real_vector(3, box.data())}, {"time_step", doppio_real(0.02)}});
  doppio_handle particles = part("ParticleList");
  doppio_handle analysis = part("Analysis");
  doppio_handle cells = part("CellSystem");
  doppio_handle integrator = part("IntegratorHandle");
  doppio_value all{};
};

using Call = std::function<doppio_status()>;

Call step_with_skin(Model const& model, double skin) {
  model.set_skin(skin);
  check(model.run(0));
  return [&] { return model.run(1); };
}

/// Prepares the model, and returns the call.
Call prepare(std::string const& phase, Model const& model) {
  doppio_value const system = doppio_object(model.system);
  if (phase == "edit") {
    return [&] {
      call(model.particles, "update", {{"id", model.all}, {"mass", doppio_real(2)}});
      return try_call(model.cells, "resort");
    };
  }
  if (phase == "first_forces") return [&] { return model.run(0); };
  if (phase == "step") return step_with_skin(model, 1.5);
  if (phase == "step_with_new_lists") return step_with_skin(model, 0.1);
  check(model.run(1));
  if (phase == "energy") return [&] { return try_call(model.analysis, "energy"); };
  if (phase == "checkpoint") {
    return [system, files = create("Checkpoints")] {
      return try_call(files, "save", {{"system", system}, {"path", doppio_text("state.h5")}});
    };
  }
  if (phase != "trajectory") throw std::invalid_argument(phase);
  static int number = 0;
  std::string const path = std::to_string(getpid()) + "-" + std::to_string(++number) + ".h5";
  return [system, writer = create("H5md", {{"file_path", doppio_text(path.c_str())}})] {
    return try_call(writer, "write", {{"system", system}});
  };
}

void require(bool holds, char const* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

double energy_of(doppio_handle system) {
  doppio_handle analysis = create("Analysis", {{"system", doppio_object(system)}});
  return call(analysis, "energy", {{"key", doppio_text("total")}}).real;
}

/// It has all its particles, and nothing is left of lists or meshes that were half made.
void require_usable(Model const& model) {
  double const energy = energy_of(model.system);
  doppio_handle files = create("Checkpoints");
  doppio_value const path = doppio_text("copy.h5");
  std::int64_t held = 0;
  for (auto const& on_rank : elements_of<doppio_value>(call(model.cells, "resort")))
    held += on_rank.integer;
  require(held == Model::count, "particles were lost");
  call(files, "save", {{"system", doppio_object(model.system)}, {"path", path}});
  doppio_handle copy =
      static_cast<doppio_value const*>(call(files, "load", {{"path", path}}).data)->handle;
  require(std::abs(energy - energy_of(copy)) < 1e-10 * energy, "a copy has another energy");
  check(model.run(1));
}

void inject(Plan& plan, std::string const& engine, std::string const& phase, std::int64_t shares,
            std::int64_t first) {
  std::int64_t allocations = 0;
  for (int round = 0; round < 2; ++round) {  // the first makes what is made once in a process
    Model const model(engine);
    Call const attempt = prepare(phase, model);
    model.wait();
    plan.allocations = 0;
    check(attempt());
    allocations = plan.allocations;
  }
  require(allocations > 0, "rank 1 allocates nothing");
  if (shares == 0 || shares > allocations) shares = allocations;

  for (std::int64_t share = first; share < shares; ++share) {
    Model const model(engine);
    Call const attempt = prepare(phase, model);
    model.wait();
    std::cout << "share " << share << " begins" << std::endl;  // NOLINT(performance-avoid-endl)
    plan.allocations = 0;
    plan.failing = (2 * share + 1) * allocations / (2 * shares);
    doppio_status const status = attempt();
    bool const was_reached = plan.failing.exchange(-1) < plan.allocations;
    std::cout << "the call returns" << std::endl;  // NOLINT(performance-avoid-endl)
    require(status == (was_reached ? DOPPIO_OUT_OF_MEMORY : DOPPIO_SUCCESS), "the wrong status");
    require_usable(model);
  }
}

}  // namespace
}  // namespace doppio::test

int main(int argc, char** argv) {
  if (argc != 5) return EXIT_FAILURE;
  int rank = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  void* shared = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Aint size = rank == 0 ? sizeof(Plan) : 0;
  int unit = 1;
  MPI_Win_allocate_shared(size, unit, MPI_INFO_NULL, MPI_COMM_WORLD, static_cast<void*>(&shared),
                          &window);
  MPI_Win_shared_query(window, 0, &size, &unit, static_cast<void*>(&shared));
  Plan* const plan = rank == 0 ? new (shared) Plan : static_cast<Plan*>(shared);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) plan_to_follow = plan;

  try {
    int is_root = 0;
    doppio::test::check(doppio_initialize(&is_root));
    if (is_root != 0 && argv[1] == std::string("gpu") && !doppio::test::has_gpu()) {
      std::cout << "no usable GPU\n";
    } else if (is_root != 0) {
      doppio::test::inject(*plan, argv[1], argv[2], std::stoll(argv[3]), std::stoll(argv[4]));
    }
    doppio::test::check(doppio_finalize());
  } catch (std::exception const& error) {
    std::cout << "wrong: " << error.what() << std::endl;  // NOLINT(performance-avoid-endl)
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  plan_to_follow = nullptr;
  MPI_Win_free(&window);
  MPI_Finalize();
}
