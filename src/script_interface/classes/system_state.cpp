// What a checkpoint has of a System beyond its parameters and its parts.

#include "base/huge_pages.hpp"
#include "script_interface/classes/particle_state.hpp"
#include "script_interface/classes/system.hpp"

#include <numeric>

namespace doppio::script {

template <> struct Layout<Clock> {
  static void members(auto& self, auto visit) {
    visit("time", self.time);
    visit("step", self.step);
    visit("langevin_counter", self.langevin_counter);
    visit("brownian_counter", self.brownian_counter);
    visit("dpd_counter", self.dpd_counter);
    visit("npt_counter", self.npt_counter);
    visit("bond_counter", self.bond_counter);
  }
};

template <> struct Layout<Carryover> {
  static void members(auto& self, auto visit) {
    visit("clock", self.clock);
    visit("piston_momentum", self.piston.momentum);
    visit("piston_virial", self.piston.virial);
    visit("steps_per_list", self.steps_per_list);
    visit("forces_are_current", self.forces_are_current);
    visit("solver_is_reviewed", self.solver_is_reviewed);
    visit("has_warned_of_error", self.has_warned_of_error);
  }
};

template <> struct Layout<Load> {
  static void members(auto& self, auto visit) {
    visit("force", self.force);
    visit("normal_force", self.normal_force);
  }
};

template <> struct Layout<ListOrigin> {
  static void members(auto& self, auto visit) {
    visit("box_l", self.box.edges);
    visit("shear_offset", self.box.shear.offset);
    visit("age", self.age);
    visit("skin", self.skin);
    visit("on_device", self.on_device);
    visit("is_outgrown", self.is_outgrown);
    visit("shares", self.shares);
  }
};

namespace {

Record lists_of(ListOrigin const& origin, Communicator const& ranks) {
  Record lists = encode(origin).as<Record>();
  lists.emplace_back("ranks", ranks.size());
  lists.emplace_back(
      "pos", gather_rows<double>(ranks, origin.positions.size(), 3, [&](std::size_t i, int axis) {
        return origin.positions[i][axis];
      }));
  return lists;
}

std::optional<ListOrigin> origin_from(Record const& lists, Simulation const& simulation) {
  Communicator const& ranks = simulation.ranks();
  if (take<int>(lists, "ranks") != ranks.size()) return std::nullopt;
  auto origin = decode<ListOrigin>(lists);
  Box box = *simulation.state().box;
  box.edges = origin.box.edges;
  box.shear.offset = origin.box.shear.offset;
  origin.box = box;

  std::vector<std::int64_t> const counts = counts_by_rank(simulation.state().particles, ranks);
  auto const first = std::reduce(counts.begin(), counts.begin() + ranks.rank());
  auto const rows = rows_in<double>(lists, "pos", std::reduce(counts.begin(), counts.end()), 3);
  check_saved_positions(rows, box);
  origin.positions.reserve(counts[ranks.rank()]);
  prefer_huge_pages(origin.positions.data(), counts[ranks.rank()] * sizeof(Vec3d));
  for (auto k = 3 * first; k < 3 * (first + counts[ranks.rank()]); k += 3) {
    origin.positions.push_back({rows[k], rows[k + 1], rows[k + 2]});
  }
  return origin;
}

Record state_of(System& self) {
  Carryover const carried = self.current().carryover();
  Record state = encode(carried).as<Record>();
  List loads;
  for (Load const& load : carried.loads) loads.push_back(encode(load));
  state.emplace_back("loads", std::move(loads));
  if (carried.lists) state.emplace_back("lists", lists_of(*carried.lists, self.simulation.ranks()));
  return state;
}

void restore(System& self, Record const& state) {
  Simulation& simulation = self.current();
  auto carried = decode<Carryover>(state);
  for (Value const& load : take<List>(state, "loads")) {
    carried.loads.push_back(admitted<Load>(load, "a load"));
  }
  if (find(state, "lists") != nullptr) {
    carried.lists = origin_from(take<Record>(state, "lists"), simulation);
  }
  simulation.resume(std::move(carried));
}

Record arguments_of(System& self) {
  Dynamics const& dynamics = *self.state().dynamics;
  return {{"time", self.state().clock->time},
          {"time_step", dynamics.time_step > 0 ? Value(dynamics.time_step) : Value()},
          {"force_cap", dynamics.force_cap}};
}

}  // namespace

void add_system_state(ClassBuilder<System>& builder) {
  add_notes(builder);
  builder.arguments(&arguments_of)
      .state(&state_of, &restore, Dispatch::collective, Dispatch::collective);
}

}  // namespace doppio::script
