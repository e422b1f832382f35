#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace doppio::script {
namespace {

class CellSystem final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  double interaction_range() const {
    double range = std::max(system().min_global_cut, state().pair_table->longest_range());
    if (simulation().ranks().size() > 1) {
      range = std::max(range, state().bond_table->longest_range());
    }
    return range > 0 ? range + simulation().skin() : -1;
  }

  List resort(bool /*global*/) const {
    std::vector<std::int64_t> const counts = simulation().redistribute();
    return List(counts.begin(), counts.end());
  }

  bool use_verlet_lists = true;
};

}  // namespace

void add_cell_system_classes(Registry& registry) {
  using Self = CellSystem;
  Field const use_lists{
      "use_verlet_lists", "Only stored: the engines always keep lists, which are exact.", {}, true};
  auto const set_use_lists = [](Self& self, bool use) { self.use_verlet_lists = use; };

  auto builder = part_class<Self>(
      registry, "CellSystem", "How the box is split among ranks, and how neighbours are found.");
  add_range_parameters(builder);
  builder
      .parameter(
          {"skin",
           "How far neighbour lists reach beyond the cutoff. Until it is set the engine chooses, "
           "and it reads 0 before the first run.",
           non_negative},
          [](Self& self) { return self.simulation().skin(); },
          [](Self& self, double skin) { self.simulation().set_skin(skin); })
      .parameter(
          {"node_grid", "The number of ranks along each axis."},
          [](Self& self) { return self.state().list_settings->rank_grid; },
          [](Self& self, Vec3i const& grid) { self.simulation().set_rank_grid(grid); })
      .parameter(
          use_lists, [](Self& self) { return self.use_verlet_lists; }, set_use_lists)
      .read_only({"n_nodes", "The number of ranks."},
                 [](Self& self) { return self.simulation().ranks().size(); })
      .read_only({"decomposition_type", "How particles are assigned to ranks."},
                 [](Self&) { return std::string("regular_decomposition"); })
      .read_only({"interaction_range", "The longest range plus the skin; -1 if nothing has one."},
                 &Self::interaction_range)
      .read_only({"verlet_reuse", "The mean number of steps per list build in the last run."},
                 [](Self& self) { return self.simulation().steps_per_list(); })
      .method({"set_regular_decomposition",
               "Gives each rank one brick of the box, which is the default.",
               Dispatch::replicated,
               {use_lists}},
              set_use_lists)
      .method(
          {"resort",
           "Hands each particle to the rank that owns its position; returns the counts by rank.",
           Dispatch::collective,
           {{"global_flag", "Ignored: particles may always go to any rank.", {}, true}}},
          &Self::resort);
}

}  // namespace doppio::script
