#include "analysis/observables.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <numbers>
#include <unordered_set>

namespace doppio::observable {
namespace {

using Values = std::vector<double>;

template <class Calculate> Observable of_shape(Extents const& shape, Calculate const& calculate) {
  return {shape, [shape, calculate](Survey& survey) { return Sample{shape, calculate(survey)}; }};
}

/// How many fewer values there are than particles.
std::size_t loss_of(ChainQuantity quantity) {
  if (quantity == ChainQuantity::distances) return 1;
  return quantity == ChainQuantity::dihedrals ? 3 : 2;
}

Extents chain_shape(std::size_t particles, ChainQuantity quantity) {
  if (particles > loss_of(quantity)) return {particles - loss_of(quantity)};
  fail(ErrorKind::invalid_argument, "this observable needs at least ", loss_of(quantity) + 1,
       " particles, and has ", particles);
}

double chain_value(std::span<Vec3d const> links, std::size_t k, ChainQuantity quantity) {
  if (quantity == ChainQuantity::distances) return norm(links[k]);
  Vec3d const normal = cross(links[k], links[k + 1]);
  if (quantity == ChainQuantity::angles)
    return std::atan2(norm(normal), -dot(links[k], links[k + 1]));
  if (quantity == ChainQuantity::dihedrals) {
    double const phi = std::atan2(norm(links[k + 1]) * dot(normal, links[k + 2]),
                                  dot(normal, cross(links[k + 1], links[k + 2])));
    return phi == -std::numbers::pi ? -phi : phi;
  }
  double sum = 0;  // of links that have the length 1
  for (std::size_t j = k + 1; j < links.size(); ++j) sum += dot(links[j - k - 1], links[j]);
  return sum / static_cast<double>(links.size() - k - 1);
}

double bin_volume(Binning const& bins, std::size_t bin) {
  Vec3d const width = over(bins.highest - bins.lowest,
                           {1.0 * bins.counts.x, 1.0 * bins.counts.y, 1.0 * bins.counts.z});
  std::size_t const shell = bin / bins.counts.y / bins.counts.z;
  double const radius = bins.lowest.x + (static_cast<double>(shell) + 0.5) * width.x;
  return width.x * width.y * width.z * (bins.is_cylindrical ? radius : 1);
}

/// The sum of all terms.
Values total_of(Measurement measurement) {
  Values total(measurement.width());
  auto const values = measurement.values();
  for (std::size_t k = 0; k < values.size(); ++k) total[k % total.size()] += values[k];
  return total;
}

Values stress(Survey& survey, bool removes_flow) {
  Values tensor = total_of(survey.measure(Quantity::virial, removes_flow));
  for (double& component : tensor) component /= survey.state.box->volume();
  return tensor;
}

}  // namespace

Observable rows(Selection selection, Reading reading) {
  auto const size = selection.size();
  return {size ? std::optional(Extents{*size, 3}) : std::nullopt,
          [selection = std::move(selection), reading](Survey& survey) {
            std::vector<Vec3d> const found = survey.rows(selection, reading);
            Sample sample{{found.size(), 3}, Values(3 * found.size())};
            for (std::size_t k = 0; k < found.size(); ++k) {
              for (int axis = 0; axis < 3; ++axis) sample.values[3 * k + axis] = found[k][axis];
            }
            return sample;
          }};
}

Observable sum(Selection selection, Reading reading, Reduction reduction) {
  return of_shape({3}, [selection = std::move(selection), reading, reduction](Survey& survey) {
    Values const sums = survey.sums(selection, {reading, reduction});
    double const weight = reduction == Reduction::by_mass && sums[3] > 0 ? sums[3] : 1;
    return Values{sums[0] / weight, sums[1] / weight, sums[2] / weight};
  });
}

Observable count(Selection selection) {
  return of_shape({1}, [selection = std::move(selection)](Survey& survey) {
    return Values{static_cast<double>(survey.count(selection))};
  });
}

Observable along_chain(Selection selection, ChainQuantity quantity) {
  auto const size = selection.size();
  return {size ? std::optional(chain_shape(*size, quantity)) : std::nullopt,
          [selection = std::move(selection), quantity](Survey& survey) {
            Sample sample{chain_shape(survey.count(selection), quantity)};
            std::vector<Vec3d> links = survey.rows(selection, Reading::folded_position);
            if (!survey.ranks.is_root()) return sample;
            for (std::size_t k = 0; k + 1 < links.size(); ++k) {
              links[k] = survey.state.box->minimum_image(links[k + 1] - links[k]);
              if (quantity == ChainQuantity::persistence) links[k] = unit(links[k]);
            }
            links.pop_back();
            for (std::size_t k = 0; k < sample.shape[0]; ++k) {
              sample.values.push_back(chain_value(links, k, quantity));
            }
            return sample;
          }};
}

Observable pairwise_distances(Selection first, Selection second) {
  return {std::nullopt, [first = std::move(first), second = std::move(second)](Survey& survey) {
            auto const count = static_cast<double>(survey.count(first));
            if (count * static_cast<double>(survey.count(second)) > limits::values_in_a_result) {
              fail(ErrorKind::invalid_value, "there are more than ", limits::values_in_a_result,
                   " pairs");
            }
            auto const ids = survey.ids(first);
            auto const targets = survey.ids(second);
            auto const places = survey.rows(first, Reading::folded_position);
            auto const target_places = survey.rows(second, Reading::folded_position);

            std::unordered_set<ParticleId> const is_target(targets.begin(), targets.end());
            std::unordered_set<ParticleId> done;
            Values distances;
            for (std::size_t i = 0; i < ids.size(); ++i) {
              bool const has_been_paired = is_target.contains(ids[i]);  // with each that is done
              for (std::size_t j = 0; j < targets.size(); ++j) {
                if (ids[i] == targets[j] || (has_been_paired && done.contains(targets[j])))
                  continue;
                distances.push_back(
                    norm(survey.state.box->minimum_image(places[i] - target_places[j])));
              }
              done.insert(ids[i]);
            }
            return Sample{{distances.size()}, std::move(distances)};
          }};
}

Observable profile(Selection selection, Binning const& bins, Reading reading, bool is_mean) {
  Extents shape{static_cast<std::size_t>(bins.counts.x), static_cast<std::size_t>(bins.counts.y),
                static_cast<std::size_t>(bins.counts.z)};
  if (reading != Reading::none) shape.push_back(3);
  Probe const probe{reading, Reduction::profile, bins};
  return of_shape(shape, [selection = std::move(selection), probe, is_mean](Survey& survey) {
    Values const sums = survey.sums(selection, probe);
    int const stride = probe.sums_per_bin();
    Values values;
    for (std::size_t bin = 0; bin < probe.bins.size(); ++bin) {
      double const* const own = &sums[bin * stride];
      double const divisor = is_mean ? std::max(own[0], 1.0) : bin_volume(probe.bins, bin);
      for (int k = stride == 1 ? 0 : 1; k < stride; ++k) values.push_back(own[k] / divisor);
    }
    return values;
  });
}

Observable radial_distribution(Selection first, std::optional<Selection> second,
                               DistanceBins const& bins) {
  Extents const shape{static_cast<std::size_t>(bins.count)};
  return of_shape(
      shape, [first = std::move(first), second = std::move(second), bins](Survey& survey) {
        auto [values, pairs] = survey.pair_counts(bins, first, second ? &*second : nullptr);
        auto const sphere = [&](int edge) {
          double const radius = std::lerp(bins.lowest, bins.highest, 1.0 * edge / bins.count);
          return 4 * std::numbers::pi / 3 * radius * radius * radius;
        };
        for (int k = 0; k < bins.count && pairs > 0; ++k) {
          values[k] *= survey.state.box->volume() / ((sphere(k + 1) - sphere(k)) * pairs);
        }
        return values;
      });
}

Observable energy(bool removes_flow) {
  return of_shape({1}, [removes_flow](Survey& survey) {
    return total_of(survey.measure(Quantity::energy, removes_flow));
  });
}

Observable pressure(bool removes_flow) {
  return of_shape({1}, [removes_flow](Survey& survey) {
    Values const tensor = stress(survey, removes_flow);
    return Values{(tensor[0] + tensor[4] + tensor[8]) / 3};
  });
}

Observable pressure_tensor(bool removes_flow) {
  return of_shape({3, 3}, [removes_flow](Survey& survey) { return stress(survey, removes_flow); });
}

Observable temperature(bool removes_flow) {
  return of_shape(
      {1}, [removes_flow](Survey& survey) { return Values{survey.temperature(removes_flow)}; });
}

Observable friction_stress() {
  return of_shape({3, 3}, [](Survey& survey) {
    auto const tensor = survey.friction_stress();
    return Values(tensor.begin(), tensor.end());
  });
}

}  // namespace doppio::observable
