// The methods of `system.analysis` that describe where the particles are.

#include "analysis/chains.hpp"
#include "analysis/moments.hpp"
#include "analysis/pair_energy.hpp"
#include "analysis/pair_queries.hpp"
#include "analysis/structure.hpp"
#include "script_interface/classes/analyze.hpp"

namespace doppio::script {
namespace {

Moments moments(Analysis& self, Value const& types, bool by_mass) {
  if (types.is_none()) fail(ErrorKind::invalid_value, "p_type must be given");
  auto const* const array = types.as_if<Array>();
  Value const given = array != nullptr ? unwrap_scalar(*array) : types;
  bool const is_one = given.kind() == ValueKind::integer;
  return moments_of(self.settled(), self.ranks(),
                    self.types_in(is_one ? List{given} : given, "p_type"), by_mass);
}

Moments moments_of_some(Analysis& self, Value const& types, bool by_mass) {
  Moments const found = moments(self, types, by_mass);
  if (found.weight == 0) fail(ErrorKind::invalid_value, "there is no particle of this p_type");
  return found;
}

Array inertia(Analysis& self, Value const& types) {
  auto tensor = moments(self, types, /*by_mass=*/true).spread;
  double const trace = tensor[0] + tensor[4] + tensor[8];
  for (int k = 0; k < 9; ++k) tensor[k] = (k % 4 == 0 ? trace : 0) - tensor[k];
  return Array::copy_of<double>(tensor, {3, 3});
}

Array gyration(Analysis& self, Value const& types) {
  Moments found = moments_of_some(self, types, /*by_mass=*/false);
  for (double& component : found.spread) component /= found.weight;
  return Array::copy_of<double>(found.spread, {3, 3});
}

void add_moments(ClassBuilder<Analysis>& builder) {
  std::vector<Field> const type{{"p_type", "A type, or a list of them.", {}, Value()}};
  builder
      .method({"linear_momentum",
               "The sum of m v, virtual sites included.",
               Dispatch::collective,
               {{"include_particles", "Else it is zero.", {}, true},
                {"include_lbfluid", "Ignored: there is no fluid.", {}, true}}},
              [](Analysis& self, bool includes, bool /*of_fluid*/) {
                return includes ? linear_momentum(self.settled(), self.ranks()) : Vec3d();
              })
      .method(
          {"center_of_mass", "Unfolded, and without virtual sites.", Dispatch::collective, type},
          [](Analysis& self, Value const& types) {
            return moments_of_some(self, types, true).centre;
          })
      .method(
          {"angular_momentum", "Of the translation, about the origin.", Dispatch::collective, type},
          [](Analysis& self, Value const& types) {
            return moments(self, types, true).angular_momentum;
          })
      .method({"moment_of_inertia_matrix", "About the centre of mass.", Dispatch::collective, type},
              &inertia)
      .method({"gyration_tensor", "The mean of d d about the mean position.", Dispatch::collective,
               type},
              &gyration);
}

template <ChainSize size>
std::vector<double> sizes(Analysis& self, int first, int count, int length) {
  auto const found = chain_sizes(self.settled(), self.ranks(), {first, count, length}, size);
  return {found.begin(), found.begin() + (size == ChainSize::hydrodynamic ? 2 : 4)};
}

void add_chains(ClassBuilder<Analysis>& builder) {
  std::vector<Field> const chains{
      {"chain_start", "The first id of the first chain.", id_range},
      {"number_of_chains", "Each follows on the one before.", {.lowest = 1}},
      {"chain_length", "The consecutive ids of each.", {.lowest = 1}}};
  builder
      .method({"calc_re", "Mean and deviation of the end-to-end distance, and of its square.",
               Dispatch::collective, chains},
              &sizes<ChainSize::end_to_end>)
      .method({"calc_rg", "Mean and deviation of the radius of gyration, and of its square.",
               Dispatch::collective, chains},
              &sizes<ChainSize::gyration>)
      .method({"calc_rh", "Mean and deviation of the hydrodynamic radius.", Dispatch::collective,
               chains},
              &sizes<ChainSize::hydrodynamic>);
}

Array two_rows(Curve curve) {
  std::size_t const count = curve[0].size();
  curve[0].insert(curve[0].end(), curve[1].begin(), curve[1].end());
  return Array::copy_of<double>(curve[0], {2, count});
}

Array scattering(Analysis& self, Value const& types, int order) {
  Selection const chosen = Selection::of_types(self.types_in(types, "sf_types"));
  return two_rows(self.system().current().surveyed(
      [&](Survey& survey) { return structure_factor(survey, chosen, order); }));
}

Array distribution(Analysis& self, Value const& types_a, Value const& types_b, double lowest,
                   std::optional<double> highest, int count, bool is_logarithmic,
                   bool is_cumulative) {
  Vec3d const& edges = self.state().box->edges;
  double const longest = std::min({edges.x, edges.y, edges.z}) / 2;
  NearestBins const bins{count, lowest, highest.value_or(longest), is_logarithmic, is_cumulative};
  if (bins.highest > longest || bins.highest <= lowest) {
    fail(ErrorKind::invalid_value,
         "r_max must be above r_min, and at most half the shortest edge, ", longest);
  }
  if (is_logarithmic && lowest == 0)
    fail(ErrorKind::invalid_value, "r_min must be > 0 with log_flag");
  Selection const first = Selection::of_types(self.types_in(types_a, "type_list_a"));
  Selection const second = Selection::of_types(self.types_in(types_b, "type_list_b"));
  return two_rows(self.system().current().surveyed(
      [&](Survey& survey) { return nearest_distribution(survey, first, second, bins); }));
}

Array minimum_images(Analysis& self, Array const& separations) {
  Array const given = to_array(separations, Dtype::real, "separations");
  if (given.size() % 3 != 0) fail(ErrorKind::invalid_argument, "separations must be rows of 3");
  Array shortest(Dtype::real, given.shape());
  Box const box = self.system().current_box();
  auto const from = given.elements<double>();
  for (std::size_t k = 0; k < from.size(); k += 3) {
    Vec3d const image = box.minimum_image({from[k], from[k + 1], from[k + 2]});
    for (int axis = 0; axis < 3; ++axis) shortest.writable<double>()[k + axis] = image[axis];
  }
  return shortest;
}

void add_neighbours(ClassBuilder<Analysis>& builder) {
  builder
      .method({"nbhood",
               "The ids of the particles around a point.",
               Dispatch::collective,
               {{"pos", "The point."}, {"r_catch", "Closer than this.", non_negative}}},
              [](Analysis& self, Vec3d const& centre, double distance) {
                auto const ids = particles_within(self.settled(), self.ranks(), centre, distance);
                return List(ids.begin(), ids.end());
              })
      .method({"particle_energy",
               "The sum of the pair potentials of one particle.",
               Dispatch::collective,
               {{"particle", "Its id.", id_range}}},
              [](Analysis& self, ParticleId id) {
                return pair_energy_of(id, self.settled(), self.ranks());
              })
      .method({"structure_factor",
               "The rows q and S(q). It presumes a cubic box.",
               Dispatch::collective,
               {{"sf_types", "The types that scatter."},
                {"sf_order", "The most periods in the box.", {1, limits::structure_factor_order}}}},
              &scattering)
      .method({"distribution",
               "The rows of the distance, and of the share of a-particles whose nearest b-particle "
               "is there.",
               Dispatch::collective,
               {{"type_list_a", "Types."},
                {"type_list_b", "Types."},
                {"r_min", "Where the first bin begins.", non_negative, 0.0},
                {"r_max", "Where the last ends; by default at half the shortest edge."},
                {"r_bins", "The number of bins.", {1, limits::histogram_bins}, 100},
                {"log_flag", "Whether the bins are geometric.", {}, false},
                {"int_flag", "Whether the shares are cumulative.", {}, false}}},
              &distribution)
      .method({"_minimum_images",
               "Of many separations.",
               Dispatch::root,
               {{"separations", "Rows of 3."}}},
              &minimum_images)
      .method({"_folded", "A point, folded into the box.", Dispatch::root, {{"pos", "The point."}}},
              [](Analysis& self, Vec3d const& point) {
                return self.system().current_box().folded(point);
              });
}

}  // namespace

void add_structure_methods(ClassBuilder<Analysis>& builder) {
  add_moments(builder);
  add_chains(builder);
  add_neighbours(builder);
}

}  // namespace doppio::script
