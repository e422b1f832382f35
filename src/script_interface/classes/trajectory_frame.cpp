#include "script_interface/classes/trajectory_frame.hpp"

#include "base/bytes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace doppio::script {
namespace {

using Ids = std::span<ParticleId const>;

template <class T>
std::span<T> rows_for(std::vector<T>& values, Simulation const& simulation, std::size_t count) {
  values.resize(simulation.ranks().is_root() ? count : 0);
  return values;
}

template <auto const& column>
void read_column(Simulation const& simulation, Ids ids, FieldValues& values) {
  std::size_t const count = ids.size() * column.info().width;
  if constexpr (column.info().element == Element::real) {
    simulation.read_particles().read(column, ids, rows_for(values.reals, simulation, count));
  } else {
    simulation.read_particles().read(column, ids, rows_for(values.integers, simulation, count));
  }
}

void read_ids(Simulation const& /*simulation*/, Ids ids, FieldValues& values) {
  values.integers.assign(ids.begin(), ids.end());
}

void read_positions(Simulation const& simulation, Ids ids, FieldValues& values) {
  simulation.read_particles().folded_positions(ids,
                                               rows_for(values.reals, simulation, 3 * ids.size()));
}

void read_bonds(Simulation const& simulation, Ids ids, FieldValues& values) {
  values.integers.clear();
  IdSet const& all = simulation.directory().ids();
  auto const is_there = [&](ParticleId id) {
    return ids.size() == all.size() ? all.contains(id) : std::ranges::binary_search(ids, id);
  };
  for (Bond const& bond : simulation.directory().all_bonds()) {
    if (bond.kind() != BondedKind::bond) continue;
    if (is_there(bond.holder) && is_there(bond.partners[0])) {
      values.integers.insert(values.integers.end(), {bond.holder, bond.partners[0]});
    }
  }
}

void read_edges(Simulation const& simulation, Ids /*ids*/, FieldValues& values) {
  Vec3d const& edges = simulation.state().box->edges;
  values.reals = {edges.x, edges.y, edges.z};
}

void read_offset(Simulation const& simulation, Ids /*ids*/, FieldValues& values) {
  values.reals = {simulation.state().box->shear.offset};
}

template <int Shear::* axis>
void read_axis(Simulation const& simulation, Ids /*ids*/, FieldValues& values) {
  values.integers = {simulation.state().box->shear.*axis};
}

// A file grows in this order, and readers count its frames by the positions.
constexpr auto fields = std::to_array<FrameField>({
    {"", "particles/atoms/id", false, true, 0, "", read_ids},
    {"box.length", "particles/atoms/box/edges", true, false, 3, "length", read_edges},
    {"lees_edwards.offset", "particles/atoms/lees_edwards/offset", true, false, 1, "length",
     read_offset},
    {"lees_edwards.direction", "particles/atoms/lees_edwards/direction", false, false, 1, "",
     read_axis<&Shear::along>},
    {"lees_edwards.normal", "particles/atoms/lees_edwards/normal", false, false, 1, "",
     read_axis<&Shear::normal>},
    {"particle.bonds", "connectivity/atoms", false, true, 2, "", read_bonds},
    {"particle.type", "particles/atoms/species", false, true, 0, "", read_column<column::type>},
    {"particle.mass", "particles/atoms/mass", true, true, 0, "mass", read_column<column::mass>},
    {"particle.charge", "particles/atoms/charge", true, true, 0, "charge",
     read_column<column::charge>},
    {"particle.image", "particles/atoms/image", false, true, 3, "", read_column<column::image>},
    {"particle.force", "particles/atoms/force", true, true, 3, "force", read_column<column::force>},
    {"particle.velocity", "particles/atoms/velocity", true, true, 3, "velocity",
     read_column<column::velocity>},
    {"particle.position", "particles/atoms/position", true, true, 3, "length", read_positions},
});

void share(std::vector<ParticleId>& ids, Communicator const& ranks) {
  if (ranks.size() == 1) return;
  Bytes bytes;
  append_list(bytes, std::span(ids));
  ranks.broadcast(bytes);
  ids = ByteReader(bytes).read_list<ParticleId>();
}

}  // namespace

std::span<FrameField const> frame_fields() { return fields; }

void TrajectoryFrame::choose(std::vector<bool> wanted, std::optional<std::vector<int>> types,
                             std::optional<std::vector<int>> ids) {
  if (types) std::ranges::sort(*types);
  if (ids) {
    std::ranges::sort(*ids);
    ids->erase(std::ranges::unique(*ids).begin(), ids->end());
  }
  wanted_ = std::move(wanted);
  chosen_types_ = std::move(types);
  chosen_ids_ = std::move(ids);
  values_.resize(fields.size());
}

std::size_t TrajectoryFrame::select(Simulation const& simulation) {
  IdSet const& all = simulation.directory().ids();
  ids_ = chosen_ids_ ? *chosen_ids_ : all.ascending();
  if (chosen_ids_) std::erase_if(ids_, [&](ParticleId id) { return !all.contains(id); });
  share(ids_, simulation.ranks());
  if (!chosen_types_) return size();

  FieldValues types;
  read_column<column::type>(simulation, ids_, types);
  std::vector<ParticleId> kept;
  for (std::size_t k = 0; k < types.integers.size(); ++k) {
    if (std::ranges::binary_search(*chosen_types_, types.integers[k])) kept.push_back(ids_[k]);
  }
  ids_ = std::move(kept);
  share(ids_, simulation.ranks());
  return size();
}

void TrajectoryFrame::collect(Simulation const& simulation) {
  select(simulation);
  for (std::size_t k = 0; k < fields.size(); ++k) {
    if (wanted_[k]) fields.at(k).read(simulation, ids_, values_[k]);
  }
  double const time_step = simulation.state().dynamics->time_step;
  time = simulation.state().clock->time;
  step = time_step > 0 ? std::llround(time / time_step) : 0;
}

std::vector<io::H5mdWriter::Rows> TrajectoryFrame::rows() const {
  std::vector<io::H5mdWriter::Rows> all;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    if (!wanted_[k]) continue;
    if (fields.at(k).is_real) {
      all.emplace_back(std::span<double const>(values_[k].reals));
    } else {
      all.emplace_back(std::span<std::int32_t const>(values_[k].integers));
    }
  }
  return all;
}

}  // namespace doppio::script
