#include "support.hpp"

#include <bit>

namespace doppio::test {
namespace {

doppio_value const& member(doppio_value const& list, std::size_t k) {
  return static_cast<doppio_value const*>(list.data)[k];
}

TEST(OwnPhysics, AProgramReadsTheParametersOfItsParticles) {
  Dimer const dimer;
  call(dimer.part("ParticleParameters"), "add",
       {{"name", doppio_text("d")}, {"default", doppio_real(3)}});
  call(dimer.particles, "set_declared",
       {{"name", doppio_text("parameters.d")},
        {"id", doppio_integer(1)},
        {"values", doppio_real(5)}});
  // U = d1 d2 r.
  std::array<double, 20> const program{14, 8, 1, 0, 15, 9, 1, 0, 5, 8,
                                       8,  9, 2, 5, 8,  1, 5, 4, 8, 0};
  std::array const constants{3.0, -1.0};
  doppio_handle pair = create("ExpressionInteraction",
                              {{"interactions", doppio_object(dimer.part("NonBondedInteractions"))},
                               {"type_a", doppio_integer(0)},
                               {"type_b", doppio_integer(0)}});
  call(pair, "set_params",
       {{"program", doppio_real_vector(program.size(), program.data())},
        {"constants", doppio_real_vector(2, constants.data())},
        {"cutoff", doppio_real(2)}});
  EXPECT_NEAR(call(dimer.analysis, "energy", {{"key", doppio_text("non_bonded")}}).real, 22.5,
              1e-13);
  check(dimer.run(0));
  EXPECT_NEAR(elements_of<double>(call(dimer.particles, "read_f", {{"id", dimer.ids}}))[0], 16,
              1e-13);
}

TEST(OwnPhysics, TwoParticlesShareASpecies) {
  Dimer const dimer;
  std::array<std::int64_t, 2> const types{0, 0};
  doppio_value const name = doppio_text("species.A");
  call(dimer.part("Species"), "add",
       {{"name", doppio_text("A")}, {"types", doppio_integer_vector(1, types.data())}});
  call(dimer.particles, "set_declared",
       {{"name", name}, {"id", doppio_integer(0)}, {"values", doppio_real(1)}});
  doppio_handle flux = create("Fick", {{"species", doppio_text("A")},
                                       {"types", doppio_integer_vector(2, types.data())},
                                       {"k", doppio_real(8)},
                                       {"cutoff", doppio_real(3)}});
  call(dimer.part("Fluxes"), "add", {{"flux", doppio_object(flux)}});
  check(dimer.run(1));
  EXPECT_NEAR(
      call(dimer.particles, "get_declared", {{"name", name}, {"id", doppio_integer(1)}}).real,
      0.002, 1e-8);
}

TEST(OwnPhysics, ALeasedVelocityBouncesOffAWall) {
  Dimer const dimer;
  call(dimer.part("Boundaries"), "set",
       {{"face", doppio_text("z")}, {"boundary", doppio_object(create("FreeSlip"))}});
  doppio_handle lease = dimer.part("Lease");
  doppio_value const name = doppio_text("v");
  doppio_value const entry =
      member(member(call(lease, "open", {{"names", doppio_list(1, &name)}}), 0), 0);
  ASSERT_EQ(text_of(member(entry, 0)), "address");
  auto* const velocities = std::bit_cast<double*>(member(entry, 1).integer);
  velocities[2] = velocities[5] = 70;
  EXPECT_EQ(dimer.run(1), DOPPIO_INVALID_STATE);
  call(lease, "close");
  check(dimer.run(100));
  EXPECT_NEAR(elements_of<double>(call(dimer.particles, "read_pos", {{"id", dimer.ids}}))[2], 8,
              1e-12);
}

}  // namespace
}  // namespace doppio::test
