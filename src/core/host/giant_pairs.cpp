#include "host/giant_pairs.hpp"

#include "neighbors/cell_grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace doppio::host {
namespace {

/// Visits the images of a folded position that come within `reach` of the box.
template <class Visit>
void for_each_image(Box const& box, Vec3d const& position, double reach, Visit visit) {
  Shear const& shear = box.shear;
  for (int k = 0; k < 27; ++k) {
    Vec3i const step{k / 9 - 1, k / 3 % 3 - 1, k % 3 - 1};
    Vec3d image = position;
    image[shear.along] =
        box.fold(image[shear.along] + step[shear.normal] * shear.offset, shear.along).inside;
    bool is_near = true;
    for (int axis = 0; axis < 3; ++axis) {
      image[axis] += step[axis] * box.edges[axis];
      is_near &= step[axis] == 0 || (box.periodic[axis] && image[axis] > -reach &&
                                     image[axis] < box.edges[axis] + reach);
    }
    if (is_near) visit(image);
  }
}

}  // namespace

void GiantPairs::build(Particles const& owned, Box const& box, PairMatrix const& matrix,
                       std::vector<bool> const& is_giant, double skin, Communicator const& ranks) {
  auto const type = owned.read(column::type);
  std::array<std::vector<Index>, 2> members;  // the others, and the giants
  for (Index i = 0; i < std::ssize(owned); ++i)
    members.at(is_giant[matrix.class_of(type.value_or(i, 0))] ? 1 : 0).push_back(i);
  giants_.connect(owned, GhostRoutes::to_all(members[1], ranks), ranks);

  std::array<double, 2> ranges{};
  for (int a = 0; a < matrix.classes(); ++a) {
    for (int b = 0; is_giant[a] && b < matrix.classes(); ++b) {
      double& range = ranges.at(is_giant[b] ? 1 : 0);
      range = std::max(range, matrix(a, b).range);
    }
  }
  ranks.fail_together([&] {
    built_at_ = joined_positions(owned, giants_.particles());
    pairs_.reset(owned, giants_.particles(), matrix);
    search(owned, members[0], /*are_giants=*/false, box, ranges[0], skin);
    search(owned, members[1], /*are_giants=*/true, box, ranges[1], skin);
  });
}

void GiantPairs::search(Particles const& owned, std::vector<Index> const& members, bool are_giants,
                        Box const& box, double range, double skin) {
  if (range == 0) return;
  bool const has_one_image = range + skin < box.unique_range();
  // Where a pair changes to another image across a sheared boundary, its distance jumps.
  bool const lists_all = !has_one_image && box.shear.active;
  auto const consider = [&](Index i, Index j, Vec3d const& separation) {
    if (are_giants && pairs_.id_of(i) >= pairs_.id_of(j)) return;
    double const cutoff = pairs_.entry(i, j).range;
    if (cutoff > 0 && (lists_all || norm2(separation) < (cutoff + skin) * (cutoff + skin))) {
      pairs_.add(i, j, pairs_.are_excluded(owned, i, j));
    }
  };

  std::vector<Vec3d> points;
  points.reserve(members.size());
  for (Index const i : members) points.push_back(built_at_[i]);
  CellGrid const grid(points, range + skin);
  for (auto j = static_cast<Index>(owned.size()); j < std::ssize(built_at_); ++j) {
    if (has_one_image) {
      for_each_image(box, built_at_[j], range + skin, [&](Vec3d const& image) {
        grid.for_each_near(image, [&](Index k) { consider(members[k], j, points[k] - image); });
      });
    } else {
      for (Index const i : members) consider(i, j, box.minimum_image(built_at_[i] - built_at_[j]));
    }
  }
}

}  // namespace doppio::host
