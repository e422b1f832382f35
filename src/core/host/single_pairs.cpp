#include "host/single_pairs.hpp"

#include "engine/body.hpp"

#include <algorithm>

namespace doppio::host {

void SinglePairs::reset(Particles const& owned, Particles const& ghosts, PairMatrix const& matrix) {
  matrix_ = &matrix;
  pairs_.clear();
  classes_.clear();
  ids_.clear();
  for (Particles const* part : {&owned, &ghosts}) {
    auto const type = part->read(column::type);
    auto const id = part->read(column::id);
    for (std::size_t i = 0; i < part->size(); ++i) {
      classes_.push_back(matrix.class_of(type.value_or(i, 0)));
      ids_.push_back(id(i));
    }
  }
}

bool SinglePairs::are_excluded(Particles const& owned, Index i, Index j) const {
  return std::ranges::binary_search(owned.exclusions(i), ids_[j]);
}

template <class Visit>
void SinglePairs::for_each(Particles const& owned, Particles const& ghosts, Box const& box,
                           Visit visit) const {
  if (pairs_.empty()) return;
  Bodies const here(owned);
  Bodies const copies(ghosts);
  auto const count = static_cast<Index>(owned.size());
  for (Pair const& pair : pairs_) {
    Body const first = here[pair.i];
    Body const second = pair.j < count ? here[pair.j] : copies[pair.j - count];
    Vec3d separation = first.position - second.position;
    if (images_ == Images::nearest) separation = box.minimum_image(separation);
    double const r = norm(separation);
    if (r < entry(pair.i, pair.j).range) visit(pair, first, second, separation, r);
  }
}

Vec3d SinglePairs::add_forces(Particles& owned, Particles& ghosts, Box const& box,
                              PairBath const& bath) const {
  for (auto const column : {column::force, column::torque}) {
    if (owned.has(column.id)) owned.write(column);
  }
  Vec3d virial;
  for_each(owned, ghosts, box,
           [&](Pair const& pair, Body const& a, Body const& b, Vec3d const& separation, double r) {
             PairMatrix::Entry const& potentials = entry(pair.i, pair.j);
             Vec3d force;
             if (!pair.excluded) {
               PropertyPair<> const properties{a.properties(), b.properties()};
               if (double const size = potentials(r, properties).force; size != 0)
                 force = (size / r) * separation;
               if (auto const* const ellipsoids = potentials.find<GayBerne>()) {
                 auto const value =
                     oriented_pair(*ellipsoids, separation, a.orientation().director(),
                                   b.orientation().director());
                 force += value.force;
                 a.add_torque(value.torque);
                 b.add_torque(value.other_torque);
               }
             }
             virial += times(separation, force);
             if (auto const* const friction = bath.active ? potentials.find<Dpd>() : nullptr) {
               Vec3d const u =
                   images_ == Images::nearest
                       ? box.relative_velocity(a.position, a.velocity, b.position, b.velocity)
                       : box.velocity_at(a.position, a.velocity) -
                             box.velocity_at(b.position, b.velocity);
               force += dpd_force(*friction, separation, u, bath.xi(a.id(), b.id()), bath.scale);
             }
             a.add_force(force);
             b.add_force(-force);
           });
  return virial;
}

void SinglePairs::measure(Particles const& owned, Particles const& ghosts, Box const& box,
                          Measurement& measurement) const {
  auto const molecule = [](Body const& body) {
    return body.columns.molecule.value_or(body.row, 0);
  };
  for_each(owned, ghosts, box,
           [&](Pair const& pair, Body const& a, Body const& b, Vec3d const& separation, double r) {
             if (pair.excluded) return;
             auto const [energy, force] =
                 entry(pair.i, pair.j)(r, PropertyPair<>{a.properties(), b.properties()});
             auto const term = measurement.pair_term(classes_[pair.i], classes_[pair.j],
                                                     molecule(a) == molecule(b));
             measurement.add(term, energy, force == 0 ? 0 : force / r, separation);
           });
}

}  // namespace doppio::host
