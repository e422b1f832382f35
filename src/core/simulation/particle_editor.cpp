#include "simulation/particle_editor.hpp"

#include "base/error.hpp"
#include "base/quaternion.hpp"
#include "decomposition/domain_grid.hpp"
#include "simulation/named_particles.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numeric>
#include <vector>

namespace doppio {
namespace {

/// A row of the given values, and the particle of this rank that gets it.
struct Target {
  Index row;
  Index particle;
};

/// A call for one particle allocates nothing.
template <class T> using SmallList = boost::container::small_vector<T, 1>;
using Targets = SmallList<Target>;

/// Typed access to ColumnValues.
template <class T> class Rows {
 public:
  Rows(Column<T> column, ColumnValues const& values) : width_(column.info().width) {
    auto const* const typed = std::get_if<std::span<T const>>(&values.rows);
    if (typed == nullptr) {
      fail(ErrorKind::invalid_argument, "'", column.info().name, "' has another element type");
    }
    values_ = *typed;
    step_ = values_.size() == width_ ? 0 : width_;
  }

  std::span<T const> all() const { return values_; }
  bool fits(std::size_t count) const { return step_ == 0 || values_.size() == count * width_; }
  T operator()(std::size_t row, int axis) const { return values_[row * step_ + axis]; }
  void prefetch(std::size_t row) const {
    __builtin_prefetch(&values_[row * step_]);
    __builtin_prefetch(&values_[row * step_ + width_ - 1]);
  }

 private:
  std::span<T const> values_;
  std::size_t width_;
  std::size_t step_;
};

void check_range(ColumnInfo const& info, double value) {
  bool const plainly_valid =
      value <= info.highest && (value > 0 || (info.bound == Bound::any && value >= -info.highest) ||
                                (info.bound == Bound::non_negative && value == 0));
  if (plainly_valid) return;
  check_bound(info.name, value, info.bound);
  fail(ErrorKind::invalid_value, "'", info.name, "' must be at most ", info.highest, ", got ",
       value);
}

}  // namespace

void check_positions(std::span<double const> coordinates, Box const& box) {
  // The usual case needs only the length of the whole vector, which costs no branch.
  double const near = limits::boxes_from_origin * std::min({box.edges.x, box.edges.y, box.edges.z});
  if (std::transform_reduce(coordinates.begin(), coordinates.end(), coordinates.begin(), 0.0) <
      near * near / 2)
    return;
  for (std::size_t row = 0; row < coordinates.size(); row += 3) {
    for (int axis = 0; axis < 3; ++axis) {
      if (box.can_hold(coordinates[row + axis], axis)) continue;
      check_bound("pos", coordinates[row + axis], Bound::any);
      fail(ErrorKind::invalid_value, "'pos' must be within ", limits::boxes_from_origin,
           " box edges of the origin, got ", coordinates[row + axis]);
    }
  }
}

void check_saved_positions(std::span<double const> coordinates, Box box) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!box.periodic[axis]) box.edges[axis] *= limits::boxes_from_origin;
  }
  check_positions(coordinates, box);
}

namespace {

void check_meaning(Column<double> column, std::span<double const> values) {
  for (std::size_t k = 0; column.info().is_quaternion && k < values.size(); k += 4) {
    Quaternion const given{values[k], {values[k + 1], values[k + 2], values[k + 3]}};
    if (!std::isnormal(given.length2()))
      fail(ErrorKind::invalid_value, "'", column.info().name, "' must not be zero");
  }
}

void check_meaning(Column<std::int32_t> column, std::span<std::int32_t const> values) {
  if (column.id != column::propagation.id) return;
  for (int const flags : values) {
    if (!propagation::is_valid(flags))
      fail(ErrorKind::invalid_value, "'propagation' cannot combine the flags of ", flags);
  }
}

void check_values(ColumnValues const& values, std::size_t count, Box const& box,
                  Property const* property = nullptr) {
  visit_column(values.column, [&]<class T>(Column<T> column) {
    ColumnInfo info = column.info();
    if (property != nullptr) info.name = property->name.c_str();
    if (property != nullptr ? !property->is_writable() : info.access != Access::writable) {
      fail(ErrorKind::invalid_state, "'", info.name, "' is read-only");
    }
    Rows const rows(column, values);
    if (!rows.fits(count)) {
      fail(ErrorKind::invalid_value, "'", info.name, "' needs ", info.width,
           " value(s) for each of ", count, " particles, got ", rows.all().size(), " in all");
    }
    if (column.id == column::position.id) {
      check_positions(Rows(column::position, values).all(), box);
    } else {
      for (T const value : rows.all()) check_range(info, value);
      check_meaning(column, rows.all());
    }
  });
}

Targets targets_of(std::span<ParticleId const> ids, Particles const& particles) {
  Targets targets(ids.size(), boost::container::default_init);
  std::size_t count = 0;
  for_each_named(ids, particles,
                 [&](std::size_t k, Index i) { targets[count++] = {static_cast<Index>(k), i}; });
  targets.resize(count);
  return targets;
}

void store_positions(ColumnValues const& values, Targets const& targets, State& state) {
  Rows const rows(column::position, values);
  auto const position = state.particles.write(column::position);
  auto const image = state.particles.write(column::image);
  Box const box = *state.box;
  constexpr std::size_t lead = 24;  // the rows come in no order
  for (std::size_t place = 0; place < targets.size(); ++place) {
    auto const [k, i] = targets[place];
    rows.prefetch(targets[std::min(place + lead, targets.size() - 1)].row);
    for (int axis = 0; axis < 3; ++axis) {
      auto const [inside, turns] = box.fold(rows(k, axis), axis);
      position(i, axis) = inside;
      image(i, axis) = static_cast<std::int32_t>(turns);
    }
  }
}

void store(ColumnValues const& values, Targets const& targets, State& state) {
  if (values.column == column::position.id) {
    store_positions(values, targets, state);
    return;
  }
  visit_column(values.column, [&]<class T>(Column<T> column) {
    Rows const rows(column, values);
    auto const are_initial = [&] {
      std::size_t k = 0;
      return std::ranges::all_of(rows.all(), [&](T value) {
        return value == column.info().initial_at(static_cast<int>(k++ % column.info().width));
      });
    };
    if (!state.particles.has(column.id) && are_initial()) {
      state.particles.write(column::force);  // any write makes the forces stale
      return;
    }
    auto const stored = state.particles.write(column);
    for (auto const [k, i] : targets) {
      for (int axis = 0; axis < column.info().width; ++axis) stored(i, axis) = rows(k, axis);
    }
  });
}

}  // namespace

void ParticleEditor::add(std::span<ParticleId const> ids, std::span<ColumnValues const> columns) {
  auto const positions = std::ranges::find(columns, column::position.id, &ColumnValues::column);
  if (ranks_.is_root()) {
    if (positions == columns.end()) fail(ErrorKind::invalid_value, "a new particle needs 'pos'");
    for (ColumnValues const& values : columns) check_values(values, ids.size(), *state_.box);
    directory_.add(ids);
  }

  Box const box = *state_.box;
  DomainGrid const grid(box, state_.list_settings->rank_grid, ranks_.rank());
  Rows const rows(column::position, *positions);
  SmallList<ParticleId> owned;
  Targets targets;
  targets.reserve(ids.size());
  for (std::size_t k = 0; k < ids.size(); ++k) {
    auto const folded = [&](int axis) { return box.fold(rows(k, axis), axis).inside; };
    if (grid.owner({folded(0), folded(1), folded(2)}) != ranks_.rank()) continue;
    targets.push_back(
        {static_cast<Index>(k), static_cast<Index>(state_.particles.size() + owned.size())});
    owned.push_back(ids[k]);
  }
  state_.particles.append({owned.data(), owned.size()});
  for (ColumnValues const& values : columns) store(values, targets, state_);
}

void ParticleEditor::write(std::span<ParticleId const> ids, std::span<ColumnValues const> columns) {
  if (ranks_.is_root()) {
    directory_.require(ids);
    for (ColumnValues const& values : columns) check_values(values, ids.size(), *state_.box);
  }
  Targets const targets = targets_of(ids, state_.particles);
  for (ColumnValues const& values : columns) store(values, targets, state_);
}

void ParticleEditor::check(std::span<ParticleId const> ids, Property const& property,
                           ColumnValues const& values) const {
  if (ranks_.is_root()) directory_.require(ids);
  check_values(values, ids.size(), *state_.box, &property);
  if (property.carriers.empty()) return;
  Rows const rows(Column<double>{values.column}, values);
  auto const types = state_.particles.read(column::type);
  for (std::size_t k = 0; k < ids.size(); ++k) {
    Index const i = state_.particles.find(ids[k]);
    if (i == not_found || rows(k, 0) == 0) continue;
    if (int const type = types.value_or(i, 0); !property.is_carried_by(type)) {
      fail(ErrorKind::invalid_value, "particle ", ids[k], " has the type ", type,
           ", which does not carry '", property.name, "'");
    }
  }
}

void ParticleEditor::write(std::span<ParticleId const> ids, Property const& property,
                           ColumnValues const& values) {
  Targets targets = targets_of(ids, state_.particles);
  if (!property.carriers.empty()) {
    auto const types = state_.particles.read(column::type);
    auto const lacks_it = [&](Target target) {
      return !property.is_carried_by(types.value_or(target.particle, 0));
    };
    targets.erase(std::ranges::remove_if(targets, lacks_it).begin(), targets.end());
  }
  store(values, targets, state_);
}

void ParticleEditor::remove(std::span<ParticleId const> ids) {
  if (ranks_.is_root()) directory_.remove(ids);
  for (ParticleId const id : ids) {
    if (Index const i = state_.particles.find(id); i != not_found) state_.particles.remove(i);
  }
}

void ParticleEditor::zero(Column<double> column) {
  if (state_.particles.has(column.id)) state_.particles.zero(column);
}

void ParticleEditor::add_to_velocities(Vec3d const& change) {
  auto const velocity = state_.particles.write(column::velocity);
  for (std::size_t i = 0; i < state_.particles.size(); ++i) velocity.add(i, change);
}

void ParticleEditor::clear() {
  directory_ = Directory();
  state_.particles.clear();
}

}  // namespace doppio
