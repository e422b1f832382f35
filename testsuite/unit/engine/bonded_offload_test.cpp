#include "engine/bonded_offload.hpp"

#include "decomposition/domain_grid.hpp"
#include "engine/bonded_terms.hpp"
#include "host/host_engine.hpp"
#include "host/scalar/scalar_loops.hpp"
#include "simulation/particle_editor.hpp"
#include "support/ranks.hpp"
#include "support/systems.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace doppio {
namespace {

/// Stands in for a device, and checks that the engine keeps to the protocol.
class HostOffload final : public BondedOffload {
 public:
  explicit HostOffload(BondedKinds kinds) : kinds_(kinds), terms_(kinds) {}

  BondedKinds kinds() const override { return kinds_; }
  std::vector<DevicePart> parts() const override { return {}; }
  void build(State const& state, Particles const& partners) override {
    terms_.build(state, partners);
  }
  void start(State const& state, Particles const& partners) override {
    EXPECT_FALSE(std::exchange(started_at_, positions_revision(state, partners)));
  }
  void finish(State& state, Particles const& partners, FaultLog& faults) override {
    EXPECT_EQ(std::exchange(started_at_, std::nullopt), positions_revision(state, partners));
    terms_.add_forces(state, partners, faults);
  }
  void measure(State const& state, Particles const& partners, Measurement& measurement,
               FaultLog& faults) override {
    terms_.measure(state, partners, measurement, faults);
  }

 private:
  static Revision positions_revision(State const& state, Particles const& partners) {
    return state.particles.revision(column::position.id) + partners.revision(column::position.id);
  }

  BondedKinds kinds_;
  BondedTerms terms_;
  std::optional<Revision> started_at_;
};

/// One chain through a jittered grid, with a term of each kind at each particle.
void add_chain(State& state, Communicator const& ranks) {
  state.box.edit().edges = {7.2, 6, 4.8};
  state.list_settings.edit().rank_grid = balanced_rank_grid(ranks.size());
  state.dynamics.edit().time_step = 0.002;
  state.pair_table.edit().set(0, 0, Wca{.epsilon = 1, .sigma = 1});
  state.bond_table.edit().set(1, HarmonicBond{.k = 20, .r_0 = 1});
  state.bond_table.edit().set(2, AngleHarmonic{.bend = 5, .phi0 = 2});
  state.bond_table.edit().set(3, Dihedral{.bend = 0.2, .mult = 2, .phase = 1});

  std::vector<double> rows;
  for (Vec3d const& r : test::jittered_grid(state.box->edges, 1.2, 0.1, 1)) {
    rows.insert(rows.end(), {r.x, r.y, r.z});
  }
  std::vector<ParticleId> ids(rows.size() / 3);
  std::iota(ids.begin(), ids.end(), 0);
  ColumnValues const positions{column::position.id, rows};
  Directory directory;
  ParticleEditor(state, directory, ranks).add(ids, {&positions, 1});
  for (ParticleId id = 1; ranks.is_root() && id + 5 < std::ssize(ids); ++id) {
    directory.add_bonds(std::vector<Bond>{{1, id, {id - 1, no_particle, no_particle}},
                                          {2, id, {id - 1, id + 4, no_particle}},
                                          {3, id, {id - 1, id + 4, id + 5}}});
  }
  Bytes links = directory.take_changes();
  ranks.broadcast(links);
  Directory::apply_changes(links, state.particles);
}

std::vector<double> virial_after_a_run(std::unique_ptr<BondedOffload> offload) {
  auto const ranks = test::all_ranks();
  State state;
  add_chain(state, ranks);
  host::HostEngine engine(state, ranks, host::scalar_loops(), std::move(offload));
  StepPlan const plan(state);
  EXPECT_FALSE(engine.evaluate_forces(plan));
  Progress const progress = engine.advance(plan, 60, {});
  EXPECT_FALSE(progress.fault);
  EXPECT_GT(progress.list_builds, 0);
  auto [measurement, fault] = engine.measure(Quantity::virial);
  return {measurement.values().begin(), measurement.values().end()};
}

TEST(BondedOffload, EveryChoiceOfKindsGivesTheSameRun) {
  auto const expected = virial_after_a_run(nullptr);
  for (unsigned bits = 1; bits < 8; ++bits) {
    BondedKinds const kinds{(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0};
    auto const virial = virial_after_a_run(std::make_unique<HostOffload>(kinds));
    for (std::size_t k = 0; k < expected.size(); ++k) {
      EXPECT_NEAR(virial[k], expected[k], 1e-8) << "kinds " << bits << ", value " << k;
    }
  }
}

}  // namespace
}  // namespace doppio
