/* How a C program starts and ends. Doppio starts once in a process, so each case is a run of its
 * own, which the first argument names. */

#include <doppio.h>

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define SUCCEED(call) EXPECT((call) == DOPPIO_SUCCESS)

static void expect(int holds, char const* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s is false; last error: %s\n", line, condition, doppio_last_error());
  exit(EXIT_FAILURE);
}

static doppio_status create_system(doppio_handle* system) {
  double const box[3] = {8, 8, 8};
  return doppio_create("System", DOPPIO_ARGUMENTS({"box_l", doppio_real_vector(3, box)}), system);
}

/* Counted by a call in which all of them take part. */
static int64_t ranks_at_work(void) {
  doppio_handle system = NULL;
  doppio_handle cells = NULL;
  doppio_value counts;
  SUCCEED(create_system(&system));
  SUCCEED(doppio_create("CellSystem", DOPPIO_ARGUMENTS({NULL, doppio_object(system)}), &cells));
  SUCCEED(doppio_call(cells, "resort", 0, NULL, &counts));
  return counts.shape[0];
}

static int sum_over_world(int number) {
  MPI_Allreduce(MPI_IN_PLACE, &number, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return number;
}

static void without_own_mpi(int ranks) {
  doppio_handle system = NULL;
  int is_root = -1;
  EXPECT(create_system(&system) == DOPPIO_INVALID_STATE);
  EXPECT(doppio_finalize() == DOPPIO_INVALID_STATE);
  EXPECT(doppio_initialize_on(0, &is_root) == DOPPIO_INVALID_STATE);

  SUCCEED(doppio_initialize(&is_root));
  int flag = 0;
  MPI_Initialized(&flag);
  EXPECT(flag == (ranks > 1));
  EXPECT(create_system(&system) == (is_root ? DOPPIO_SUCCESS : DOPPIO_INVALID_STATE));
  if (is_root) EXPECT(ranks_at_work() == ranks);
  SUCCEED(doppio_finalize());

  MPI_Finalized(&flag);
  EXPECT(flag == (ranks > 1));
  if (is_root) EXPECT(doppio_destroy(system) == DOPPIO_INVALID_HANDLE);
  EXPECT(create_system(&system) == DOPPIO_INVALID_STATE);
  EXPECT(doppio_initialize(&is_root) == DOPPIO_INVALID_STATE);
  EXPECT(doppio_finalize() == DOPPIO_INVALID_STATE);
}

static void with_own_mpi(int ranks) {
  int is_root = -1;
  MPI_Init(NULL, NULL);
  SUCCEED(doppio_initialize(&is_root));
  if (is_root) EXPECT(ranks_at_work() == ranks);
  SUCCEED(doppio_finalize());
  EXPECT(sum_over_world(is_root) == 1);
  MPI_Finalize();
}

/* The even and the odd ranks each run a job of their own. */
static void in_two_groups(int ranks) {
  int rank = 0;
  int is_root = -1;
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &group);
  EXPECT(doppio_initialize_on(MPI_Comm_c2f(MPI_COMM_NULL), &is_root) == DOPPIO_INVALID_ARGUMENT);
  SUCCEED(doppio_initialize_on(MPI_Comm_c2f(group), &is_root));
  MPI_Comm_free(&group);
  EXPECT(is_root == (rank < 2));
  if (is_root) EXPECT(ranks_at_work() == (ranks + 1 - rank) / 2);
  SUCCEED(doppio_finalize());
  EXPECT(sum_over_world(1) == ranks);
  MPI_Finalize();
}

/* Rank 0 forgets doppio_finalize, and the job still ends in order. */
static void unfinalized(int ranks, int own_mpi) {
  int is_root = -1;
  if (own_mpi) MPI_Init(NULL, NULL);
  SUCCEED(doppio_initialize(&is_root));
  if (is_root) EXPECT(ranks_at_work() == ranks);
  if (own_mpi) MPI_Finalize();
}

int main(int argc, char** argv) {
  EXPECT(argc == 3);
  char const* const name = argv[1];
  int const ranks = (int)strtol(argv[2], NULL, 10);
  if (strcmp(name, "without_own_mpi") == 0) {
    without_own_mpi(ranks);
  } else if (strcmp(name, "with_own_mpi") == 0) {
    with_own_mpi(ranks);
  } else if (strcmp(name, "in_two_groups") == 0) {
    in_two_groups(ranks);
  } else if (strcmp(name, "unfinalized") == 0) {
    unfinalized(ranks, 0);
  } else {
    EXPECT(strcmp(name, "unfinalized_with_own_mpi") == 0);
    unfinalized(ranks, 1);
  }
  return EXIT_SUCCESS;
}
