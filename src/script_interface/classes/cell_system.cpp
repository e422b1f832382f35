#include "analysis/pair_queries.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

namespace doppio::script {
namespace {

constexpr Choices<Decomposition, 3> decompositions{
    "decomposition_type",
    {{{"regular_decomposition", Decomposition::regular},
      {"n_square", Decomposition::n_square},
      {"hybrid_decomposition", Decomposition::hybrid}}}};

class CellSystem final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  double interaction_range() const {
    double range = std::max({system().min_global_cut, state().pair_table->longest_range(),
                             state().solver->pair(*state().box).cutoff});
    if (simulation().ranks().size() > 1) {
      range = std::max(range, state().bond_table->longest_range());
    }
    return range > 0 ? range + simulation().skin() : -1;
  }

  List resort(bool /*global*/) const {
    std::vector<std::int64_t> const counts = simulation().redistribute();
    return List(counts.begin(), counts.end());
  }

  void choose(Decomposition kind, bool use_lists, std::vector<int> types = {}) {
    simulation().set_far_reaching(kind == Decomposition::n_square, std::move(types));
    cells() = {.decomposition = kind, .use_verlet_lists = use_lists};
  }

  void set_regular(bool use_lists, std::optional<std::string> const& boundary,
                   std::optional<std::string> const& direction) {
    std::optional<std::array<int, 2>> axes;
    if (boundary || direction)
      axes = {axis_names("boundary").parse(boundary.value_or("")),
              axis_names("direction").parse(direction.value_or(""))};
    if (axes && (*axes)[0] == (*axes)[1])
      fail(ErrorKind::invalid_value, "boundary and direction must be different axes");
    choose(Decomposition::regular, use_lists);
    cells().connected_axes = axes;
  }

  void set_hybrid(double cutoff, std::vector<int> types, bool use_lists) {
    choose(Decomposition::hybrid, use_lists, std::move(types));
    cells().cutoff_regular = cutoff;
  }

  Array pairs(double distance, std::optional<std::vector<int>> const& types) const {
    auto const found =
        pairs_within(system().current().settled_state(), simulation().ranks(), distance, types);
    Array rows(Dtype::integer, {found.size(), 2});
    std::ranges::copy(found | std::views::join, rows.writable<std::int64_t>().begin());
    return rows;
  }

  std::vector<int> near(Vec3d const& centre, double distance) const {
    return particles_within(system().current().settled_state(), simulation().ranks(), centre,
                            distance);
  }

  void check_reach(double distance) const {
    double const reach = state().box->unique_range();
    if (cells().decomposition == Decomposition::n_square || distance <= reach) return;
    fail(ErrorKind::invalid_value, "distance must be at most half a periodic edge, ", reach,
         ", not ", distance, "; set_n_square() lifts this limit");
  }

  CellChoice& cells() const { return system().cells; }

  Record saved() const {
    ListSettings const& lists = *state().list_settings;
    return {{"decomposition_type", decompositions.name_of(cells().decomposition)},
            {"n_square_types", encode(lists.far_reaching_types)},
            {"cutoff_regular", encode(cells().cutoff_regular)},
            {"fully_connected_boundary", encode(cells().connected_axes)},
            {"skin", encode(lists.skin)},
            {"node_grid", encode(lists.rank_grid)}};
  }

  void restore(Record const& saved) {
    choose(decompositions.parse(take<std::string>(saved, "decomposition_type")),
           cells().use_verlet_lists, take<std::vector<int>>(saved, "n_square_types"));
    cells().cutoff_regular = take<std::optional<double>>(saved, "cutoff_regular");
    cells().connected_axes =
        take<std::optional<std::array<int, 2>>>(saved, "fully_connected_boundary");
    simulation().set_skin(take<std::optional<double>>(saved, "skin"));
    auto const grid = take<Vec3i>(saved, "node_grid");
    if (1.0 * grid.x * grid.y * grid.z == simulation().ranks().size()) {
      simulation().set_rank_grid(grid);
    }
  }
};

Field const use_lists{
    "use_verlet_lists", "Only stored: the engines always keep lists, which are exact.", {}, true};

void add_decompositions(ClassBuilder<CellSystem>& builder) {
  builder
      .read_only(
          {"decomposition_type", "Which of the three methods named set_ was called last."},
          [](CellSystem& self) { return decompositions.name_of(self.cells().decomposition); })
      .read_only({"cutoff_regular", "Of a hybrid decomposition; else None."},
                 [](CellSystem& self) { return self.cells().cutoff_regular; })
      .read_only({"n_square_types", "Of a hybrid decomposition; else None."},
                 [](CellSystem& self) {
                   auto const& types = self.state().list_settings->far_reaching_types;
                   return self.cells().decomposition == Decomposition::hybrid
                              ? List(types.begin(), types.end())
                              : Value();
                 })
      .read_only({"fully_connected_boundary", "Its two axes, if they have been given; else None."},
                 [](CellSystem& self) { return self.cells().connected_axes; })
      .method({"set_regular_decomposition",
               "The default. No pair potential may reach beyond half a periodic edge.",
               Dispatch::replicated,
               {use_lists,
                {"boundary", "Only stored: a sheared boundary needs no special cells."},
                {"direction", "Only stored."}}},
              &CellSystem::set_regular)
      .method({"set_n_square",
               "Lets every pair potential have any range. Two particles interact by their minimum "
               "image.",
               Dispatch::replicated,
               {use_lists}},
              [](CellSystem& self, bool use) { self.choose(Decomposition::n_square, use); })
      .method({"set_hybrid_decomposition",
               "Lets the pair potentials of some types have any range.",
               Dispatch::replicated,
               {{"cutoff_regular", "Only stored: the engines find the range of the other types.",
                 non_negative},
                {"n_square_types", "Those types.", type_range, List()},
                use_lists}},
              &CellSystem::set_hybrid);
}

void add_queries(ClassBuilder<CellSystem>& builder) {
  Field const distance{"distance", "Closer than this.", non_negative};
  builder
      .read_only({"_box_l", "The edges of the box."},
                 [](CellSystem& self) { return self.state().box->edges; })
      .read_only({"_unique_range", "Half the shortest periodic edge."},
                 [](CellSystem& self) { return self.state().box->unique_range(); })
      .method({"check_reach",
               "Raises if the decomposition does not reach that far.",
               Dispatch::root,
               {distance}},
              &CellSystem::check_reach)
      .method({"pairs",
               "A row of two ids for each pair.",
               Dispatch::collective,
               {distance, {"types", "That both must be among.", type_range}}},
              &CellSystem::pairs)
      .method({"near",
               "The ids of the particles around a point.",
               Dispatch::collective,
               {{"centre", "The point."}, distance}},
              &CellSystem::near);
}

}  // namespace

void add_cell_system_classes(Registry& registry) {
  auto builder = part_class<CellSystem>(
      registry, "CellSystem", "How the box is split among ranks, and how neighbours are found.");
  add_range_parameters(builder);
  add_decompositions(builder);
  add_queries(builder);
  builder
      .parameter(
          {"skin",
           "How far neighbour lists reach beyond the cutoff. Until it is set the engine chooses, "
           "and it reads 0 before the first run.",
           non_negative},
          [](CellSystem& self) { return self.simulation().skin(); },
          [](CellSystem& self, double skin) { self.simulation().set_skin(skin); })
      .unsaved()
      .parameter(
          {"node_grid", "The number of ranks along each axis."},
          [](CellSystem& self) { return self.state().list_settings->rank_grid; },
          [](CellSystem& self, Vec3i const& grid) { self.simulation().set_rank_grid(grid); })
      .unsaved()
      .state(&CellSystem::saved, &CellSystem::restore)
      .parameter(
          use_lists, [](CellSystem& self) { return self.cells().use_verlet_lists; },
          [](CellSystem& self, bool use) { self.cells().use_verlet_lists = use; })
      .read_only({"n_nodes", "The number of ranks."},
                 [](CellSystem& self) { return self.simulation().ranks().size(); })
      .read_only({"interaction_range", "The longest range plus the skin; -1 if nothing has one."},
                 &CellSystem::interaction_range)
      .read_only({"verlet_reuse", "The mean number of steps per list build in the last run."},
                 [](CellSystem& self) { return self.simulation().steps_per_list(); })
      .method(
          {"resort",
           "Hands each particle to the rank that owns its position; returns the counts by rank.",
           Dispatch::collective,
           {{"global_flag", "Ignored: particles may always go to any rank.", {}, true}}},
          &CellSystem::resort);
}

}  // namespace doppio::script
