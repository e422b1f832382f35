#include "decomposition/halo.hpp"

#include <array>
#include <numeric>
#include <set>
#include <span>
#include <vector>

namespace doppio {
namespace {

using Layer = DomainGrid::Layer;

class HalfShell {
 public:
  // Ownership comes from a quotient and the faces from a product, which may differ by rounding.
  HalfShell(Particles const& owned, DomainGrid const& grid, Vec3d const& reach)
      : grid_(grid),
        position_(owned.read(column::position)),
        reach_(reach + 1e-14 * grid.box().edges) {
    // With the normal first, an image that has slid is sent or received as a whole.
    Shear const& shear = grid.box().shear;
    if (shear.active) axes_ = {shear.normal, 3 - shear.normal - shear.along, shear.along};

    std::vector<Index> all(owned.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<Index> const none;
    for (Layer const& first : layers(0)) {
      auto const near_first = near(first.offset <= 0 ? all : none, 0, first);
      for (Layer const& second : layers(1)) {
        add_row(first, second,
                near(first.offset < 0 || second.offset <= 0 ? near_first : none, 1, second));
      }
    }
    routes.from.assign(senders_.begin(), senders_.end());
  }

  GhostRoutes routes;

 private:
  std::vector<Layer> layers(int turn, double slide = 0) const {
    return grid_.layers_within(axes_[turn], reach_[axes_[turn]], slide);
  }

  std::vector<Index> near(std::vector<Index> const& candidates, int turn,
                          Layer const& layer) const {
    if (layer.holds_all) return candidates;
    double const* const coordinates = position_.component(axes_[turn]);
    double const lowest = layer.lower - reach_[axes_[turn]];
    double const highest = layer.upper + reach_[axes_[turn]];
    std::vector<Index> chosen(candidates.size());
    std::size_t count = 0;
    for (Index const i : candidates) {  // without a branch, which would often be mispredicted
      chosen[count] = i;
      count += static_cast<std::size_t>(coordinates[i] >= lowest) &
               static_cast<std::size_t>(coordinates[i] <= highest);
    }
    chosen.resize(count);
    return chosen;
  }

  template <class T> Vec3<T> by_axis(T first, T second, T third) const {
    Vec3<T> values;
    values[axes_[0]] = first;
    values[axes_[1]] = second;
    values[axes_[2]] = third;
    return values;
  }

  void add_row(Layer const& first, Layer const& second, std::vector<Index> const& candidates) {
    Box const& box = grid_.box();
    auto const meet = [&](int coordinate, int offset) {
      int const rank = grid_.rank_at(by_axis(first.coordinate, second.coordinate, coordinate));
      auto const side = std::array{first.offset, second.offset, offset} <=> std::array{0, 0, 0};
      if (std::is_gt(side)) senders_.insert(rank);
      return std::is_lt(side) ? &routes.to[rank] : nullptr;
    };
    double const slide = first.turns * box.shear.offset;
    // Across a sheared boundary every rank of the row is a peer, so that rounding cannot make
    // sender and receiver disagree.
    for (int k = 0; slide != 0 && k < grid_.shape()[axes_[2]]; ++k) meet(k, 0);
    for (Layer const& third : layers(2, slide)) {
      auto* const batches = meet(third.coordinate, third.offset);
      if (batches == nullptr) continue;
      Vec3d const turns = by_axis(first.turns, second.turns, third.turns);
      batches->push_back({near(candidates, 2, third), box.translation(turns), turns});
    }
  }

  DomainGrid const& grid_;
  ColumnView<double const> position_;
  Vec3d reach_;
  std::array<int, 3> axes_{0, 1, 2};
  std::set<int> senders_;
};

}  // namespace

GhostRoutes half_shell_routes(Particles const& owned, DomainGrid const& grid, Vec3d const& reach) {
  return HalfShell(owned, grid, reach).routes;
}

}  // namespace doppio
