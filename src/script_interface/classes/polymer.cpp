#include "analysis/polymers.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <numbers>

namespace doppio::script {
namespace {

class PolymerBuilder final : public SystemPart {
 public:
  using SystemPart::SystemPart;
};

std::vector<Vec3d> starts_in(Value const& given, std::size_t chains, Box const& box) {
  Array const rows = to_array(given, Dtype::real, "start_positions");
  if (rows.size() == 0) return {};
  if (rows.shape() != Shape{chains, 3}) {
    fail(ErrorKind::invalid_value, "start_positions must have the shape ", to_text({chains, 3}),
         ", not ", to_text(rows.shape()));
  }
  Range{}.check(rows, "start_positions");
  auto const numbers = rows.elements<double>();
  check_positions(numbers, box);
  std::vector<Vec3d> starts;
  for (std::size_t k = 0; k < numbers.size(); k += 3)
    starts.push_back({numbers[k], numbers[k + 1], numbers[k + 2]});
  return starts;
}

Array linear_positions(PolymerBuilder& self, Context const& call, int chains, int beads,
                       double bond_length, std::uint64_t seed, Value const& starts,
                       double min_distance, std::optional<double> bond_angle,
                       bool respects_constraints, int max_tries) {
  WalkSettings const settings{chains,
                              beads,
                              bond_length,
                              seed,
                              starts_in(starts, chains, *self.state().box),
                              min_distance,
                              bond_angle,
                              respects_constraints,
                              max_tries};
  std::vector<Vec3d> const walks = random_walks(settings, self.system().current().settled_state(),
                                                call.communicator, call.interrupted);
  Array rows(Dtype::real, {walks.size() / beads, static_cast<std::size_t>(beads), 3});
  auto next = rows.writable<double>().begin();
  for (Vec3d const& position : walks)
    next = std::ranges::copy(std::array{position.x, position.y, position.z}, next).out;
  return rows;
}

}  // namespace

void add_polymer_classes(Registry& registry) {
  constexpr Range some{.lowest = 1};
  part_class<PolymerBuilder>(registry, "PolymerBuilder", "Finds room for chains in a System.")
      .method(
          {"linear_polymer_positions",
           "Unfolded random walks, of the shape (n_polymers, beads_per_chain, 3). It adds no "
           "particles.",
           Dispatch::collective,
           {{"n_polymers", "The number of chains.", some},
            {"beads_per_chain", "The length of each.", some},
            {"bond_length", "From one bead to the next.", {.lowest = 0, .highest = 1e100}},
            {"seed", "Equal input gives equal output."},
            {"start_positions", "One for each chain; by default anywhere in the box.", {}, List()},
            {"min_distance", "From all other beads and all particles.", non_negative, 0.0},
            {"bond_angle", "A fixed inner angle; pi is straight.", {0, std::numbers::pi}},
            {"respect_constraints",
             "Keeps the beads on the positive side of all shapes.",
             {},
             false},
            {"max_tries", "Of draws for a bead, of steps back in an attempt, and of attempts.",
             some, 1000}}},
          &linear_positions);
}

}  // namespace doppio::script
