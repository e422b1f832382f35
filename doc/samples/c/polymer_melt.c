/* A Kremer-Grest polymer melt from scratch: random walks, warm-up, then Langevin dynamics.
 * It runs alone or under mpirun. */

#include <doppio.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHAINS 20
#define BEADS 100
#define PARTICLES (CHAINS * BEADS)
#define LINKS (CHAINS * (BEADS - 1))

static double const density = 0.85;
static double const bond_length = 0.97;

static void check(doppio_status status) {
  if (status == DOPPIO_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", doppio_status_name(status), doppio_last_error());
  exit(EXIT_FAILURE);
}

/* What a Python script finds as system.part, system.thermostat and so on. */
static doppio_handle part_of(doppio_handle system, char const* class_name) {
  doppio_handle part = NULL;
  check(doppio_create(class_name, DOPPIO_ARGUMENTS({"system", doppio_object(system)}), &part));
  return part;
}

static void run(doppio_handle integrator, int steps) {
  check(doppio_call(integrator, "run", DOPPIO_ARGUMENTS({"steps", doppio_integer(steps)}), NULL));
}

/* Knuth's linear congruential generator: the same numbers in [0, 1) on every machine. */
static double uniform(void) {
  static uint64_t state = 42;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return ldexp((double)(state >> 11U), -53);
}

/* Each chain is a random walk from a random place. A bead's id is its row. */
static void lay_out_chains(double edge, double pos[PARTICLES][3], int64_t links[LINKS][2]) {
  for (int bead = 0, link = 0; bead < PARTICLES; ++bead) {
    if (bead % BEADS == 0) {
      for (int axis = 0; axis < 3; ++axis) pos[bead][axis] = edge * uniform();
      continue;
    }
    double const z = 2 * uniform() - 1;
    double const angle = 2 * acos(-1) * uniform();
    double const step[3] = {sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
    for (int axis = 0; axis < 3; ++axis) {
      pos[bead][axis] = pos[bead - 1][axis] + bond_length * step[axis];
    }
    links[link][0] = bead - 1;
    links[link++][1] = bead;
  }
}

/* Makes a kind of bond, and returns the id under which the System knows it. */
static doppio_value add_bond_kind(doppio_handle system, char const* class_name, int count,
                                  doppio_argument const* parameters) {
  doppio_handle kinds = part_of(system, "BondedInteractions");
  doppio_handle bond = NULL;
  doppio_value id;
  check(doppio_create(class_name, count, parameters, &bond));
  check(doppio_call(kinds, "add", DOPPIO_ARGUMENTS({"bond", doppio_object(bond)}), &id));
  check(doppio_destroy(bond));
  check(doppio_destroy(kinds));
  return id;
}

static void set_friction(doppio_handle system, double gamma) {
  doppio_handle thermostat = part_of(system, "Thermostat");
  check(doppio_call(thermostat, "set_langevin",
                    DOPPIO_ARGUMENTS({"kT", doppio_real(1)}, {"gamma", doppio_real(gamma)},
                                     {"seed", doppio_integer(42)}),
                    NULL));
  check(doppio_destroy(thermostat));
}

/* The walks overlap. So the beads start small and grow, with a limit on the forces. */
static void warm_up(doppio_handle system, doppio_handle integrator) {
  doppio_handle pairs = part_of(system, "NonBondedInteractions");
  doppio_handle wca = NULL;
  check(
      doppio_create("WCAInteraction",
                    DOPPIO_ARGUMENTS({"interactions", doppio_object(pairs)},
                                     {"type_a", doppio_integer(0)}, {"type_b", doppio_integer(0)}),
                    &wca));
  set_friction(system, 5);
  check(doppio_set(system, "force_cap", doppio_real(200)));
  for (int stage = 20; stage <= 40; ++stage) {
    check(doppio_call(
        wca, "set_params",
        DOPPIO_ARGUMENTS({"epsilon", doppio_real(1)}, {"sigma", doppio_real(stage / 40.0)}), NULL));
    run(integrator, 100);
  }
  check(doppio_set(system, "force_cap", doppio_real(0)));
  check(doppio_destroy(wca));
  check(doppio_destroy(pairs));
}

static double energy(doppio_handle analysis, char const* key) {
  doppio_value term;
  check(doppio_call(analysis, "energy", DOPPIO_ARGUMENTS({"key", doppio_text(key)}), &term));
  return term.real;
}

/* Positions are unfolded, so a bond is whole even where it crosses the box. */
static double mean_bond_length(doppio_handle particles, doppio_value ids, int64_t links[LINKS][2]) {
  doppio_value result;
  check(doppio_call(particles, "read_pos", DOPPIO_ARGUMENTS({"id", ids}), &result));
  double const* const pos = result.data;
  double sum = 0;
  for (int link = 0; link < LINKS; ++link) {
    double const* const a = &pos[3 * links[link][0]];
    double const* const b = &pos[3 * links[link][1]];
    sum += hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
  }
  check(doppio_release(&result));
  return sum / LINKS;
}

static void simulate(void) {
  static double pos[PARTICLES][3];
  static int64_t links[LINKS][2];
  double const edge = cbrt(PARTICLES / density);
  double const box[3] = {edge, edge, edge};
  lay_out_chains(edge, pos, links);

  doppio_handle system = NULL;
  doppio_handle verlet = NULL;
  doppio_handle integrator = NULL;
  check(doppio_create(
      "System",
      DOPPIO_ARGUMENTS({"box_l", doppio_real_vector(3, box)}, {"time_step", doppio_real(0.01)}),
      &system));
  check(doppio_create("VelocityVerlet", 0, NULL, &verlet));
  check(doppio_create(
      "IntegratorHandle",
      DOPPIO_ARGUMENTS({"system", doppio_object(system)}, {"integrator", doppio_object(verlet)}),
      &integrator));
  doppio_handle particles = part_of(system, "ParticleList");
  doppio_handle analysis = part_of(system, "Analysis");

  doppio_value ids;
  check(doppio_call(particles, "add",
                    DOPPIO_ARGUMENTS({"pos", doppio_real_matrix(PARTICLES, 3, *pos)}), &ids));
  doppio_value const rows = doppio_integer_matrix(LINKS, 2, *links);
  doppio_value const spring =
      add_bond_kind(system, "HarmonicBond",
                    DOPPIO_ARGUMENTS({"k", doppio_real(400)}, {"r_0", doppio_real(bond_length)}));
  check(
      doppio_call(particles, "add_bonds", DOPPIO_ARGUMENTS({"bond", spring}, {"ids", rows}), NULL));
  warm_up(system, integrator);

  /* From here on, bonds of finite length keep the chains from passing through each other. */
  doppio_value const fene = add_bond_kind(
      system, "FeneBond", DOPPIO_ARGUMENTS({"k", doppio_real(30)}, {"d_r_max", doppio_real(1.5)}));
  check(doppio_call(particles, "delete_bonds", DOPPIO_ARGUMENTS({"bond", spring}, {"ids", rows}),
                    NULL));
  check(doppio_call(particles, "add_bonds", DOPPIO_ARGUMENTS({"bond", fene}, {"ids", rows}), NULL));
  set_friction(system, 0.5);

  printf("%6s %7s %10s %7s\n", "step", "kT", "potential", "bond");
  for (int row = 1; row <= 20; ++row) {
    run(integrator, 250);
    double const kinetic = energy(analysis, "kinetic") / PARTICLES;
    double const total = energy(analysis, "total") / PARTICLES;
    printf("%6d %7.3f %10.3f %7.4f\n", 250 * row, kinetic / 1.5, total - kinetic,
           mean_bond_length(particles, ids, links));
  }
}

int main(void) {
  int is_root = 0;
  check(doppio_initialize(&is_root)); /* the other ranks work in here until rank 0 is done */
  if (is_root) simulate();
  check(doppio_finalize()); /* frees the handles and results that are left */
  return EXIT_SUCCESS;
}
