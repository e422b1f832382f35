#include "script_interface/classes/particle_state.hpp"

#include "decomposition/domain_grid.hpp"
#include "script_interface/classes/particle_columns.hpp"

#include <boost/sort/spreadsort/integer_sort.hpp>

#include <future>
#include <numeric>

namespace doppio::script {
namespace {

/// The id, the holder and the partners.
constexpr int bond_width = 2 + Bond::most_partners;

template <class T> using Stored = ElementFor<T>;

/// For each particle a count, and then that many rows. `row_of(i)` gives those of one.
template <class RowOf, class Read>
Record gather_lists(Particles const& particles, Communicator const& ranks, int width, RowOf row_of,
                    Read read) {
  std::vector<typename decltype(row_of(0))::value_type> all;
  auto counts = gather_rows<std::int64_t>(ranks, particles.size(), 1, [&](std::size_t i, int) {
    auto const row = row_of(i);
    all.insert(all.end(), row.begin(), row.end());
    return std::ssize(row);
  });
  return {{"counts", std::move(counts)},
          {"rows", gather_rows<std::int64_t>(ranks, all.size(), width, [&](std::size_t k, int at) {
             return read(all[k], at);
           })}};
}

/// What `gather_lists` has made.
template <class T> class Lists {
 public:
  template <class Make>
  Lists(Record const& state, char const* name, std::size_t particles, int width, Make make) {
    if (find(state, name) == nullptr) return;
    auto const lists = take<Record>(state, name);
    Range{0, limits::bonds_per_particle}.check(take<Array>(lists, "counts"), name);
    auto const counts = rows_in<std::int64_t>(lists, "counts", particles, 1);
    starts_.resize(particles + 1);
    std::inclusive_scan(counts.begin(), counts.end(), starts_.begin() + 1);
    Range{no_particle, INT32_MAX}.check(take<Array>(lists, "rows"), name);
    auto const rows = rows_in<std::int64_t>(lists, "rows", starts_.back(), width);
    entries_.reserve(starts_.back());
    for (std::size_t k = 0; k < rows.size(); k += width) entries_.push_back(make(&rows[k]));
  }

  bool exist() const { return !starts_.empty(); }
  std::span<T const> of(std::size_t row) const {
    if (!exist()) return {};
    return std::span(entries_).subspan(starts_[row], starts_[row + 1] - starts_[row]);
  }

 private:
  std::vector<std::int64_t> starts_;
  std::vector<T> entries_;
};

Bond bond_from(std::int64_t const* row) {
  auto const at = [&](int k) { return static_cast<std::int32_t>(row[k]); };
  return {at(0), at(1), {at(2), at(3), at(4)}};
}

/// The rows that this rank takes: those that it had, if there are as many ranks as before.
std::vector<Index> own_rows(std::vector<std::int64_t> const& counts, std::span<double const> places,
                            Simulation const& simulation) {
  Communicator const& ranks = simulation.ranks();
  std::vector<Index> rows;
  if (std::ssize(counts) == ranks.size()) {
    rows.resize(counts[ranks.rank()]);
    std::iota(rows.begin(), rows.end(), std::reduce(counts.begin(), counts.begin() + ranks.rank()));
    return rows;
  }
  Box const& box = *simulation.state().box;
  DomainGrid const grid(box, simulation.state().list_settings->rank_grid, ranks.rank());
  for (std::size_t k = 0; k < places.size(); k += 3) {
    Vec3d const place = box.folded({places[k], places[k + 1], places[k + 2]});
    if (grid.owner(place) == ranks.rank()) rows.push_back(static_cast<Index>(k / 3));
  }
  return rows;
}

void fill_columns(Particles& particles, Record const& columns, std::size_t total,
                  std::span<Index const> rows) {
  for_each_column([&]<class T>(Column<T> column) {
    ColumnInfo const& info = column.info();
    if (info.access == Access::internal || column.id == column::id.id) return;
    if (!info.always && find(columns, info.name) == nullptr) return;
    auto const given = rows_in<Stored<T>>(columns, info.name, total, info.width);
    // Integers choose rows of tables.
    if (info.element != Element::real && info.bound != Bound::any) {
      range_of(info).check(take<Array>(columns, info.name), info.name);
    }
    auto const values = particles.write(column);
    std::size_t const width = info.width;
    constexpr std::size_t block = 512;  // stays in the cache for all axes
    for (std::size_t first = 0; first < rows.size(); first += block) {
      for (int axis = 0; axis < info.width; ++axis) {
        std::ranges::transform(rows.subspan(first, std::min(block, rows.size() - first)),
                               &values(first, axis),
                               [&](Index k) { return static_cast<T>(given[k * width + axis]); });
      }
    }
  });
}

/// In ascending order, in which a Directory takes them fastest.
std::vector<ParticleId> ascending(std::span<std::int64_t const> ids) {
  std::vector<ParticleId> sorted(ids.begin(), ids.end());
  std::vector<bool> is_seen(ids.size());
  for (std::int64_t const id : ids) {
    if (id >= std::ssize(ids) || is_seen[id]) {
      boost::sort::spreadsort::integer_sort(sorted.begin(), sorted.end());
      return sorted;
    }
    is_seen[id] = true;
  }
  std::iota(sorted.begin(), sorted.end(), 0);
  return sorted;
}

}  // namespace

std::vector<std::int64_t> counts_by_rank(Particles const& particles, Communicator const& ranks) {
  std::vector<double> counts(ranks.size());
  counts[ranks.rank()] = static_cast<double>(particles.size());
  ranks.sum(counts);
  return {counts.begin(), counts.end()};
}

Record particle_state(System& system) {
  system.current().deliver_links();
  Particles const& particles = system.state().particles;
  Communicator const& ranks = system.simulation.ranks();
  ranks.fail_together([&] { particles.fetch_all(); });

  Record columns;
  for_each_column([&]<class T>(Column<T> column) {
    ColumnInfo const& info = column.info();
    if (info.access == Access::internal || !ranks.any(particles.has(column.id))) return;
    auto const values = particles.read(column);
    columns.emplace_back(
        info.name,
        gather_rows<Stored<T>>(ranks, particles.size(), info.width, [&](std::size_t i, int axis) {
          return values ? values(i, axis) : static_cast<T>(info.initial_at(axis));
        }));
  });

  Record state{{"counts", encode(counts_by_rank(particles, ranks))},
               {"n_part_types", system.type_count},
               {"columns", std::move(columns)}};
  if (ranks.any(particles.has(column::bond_row.id))) {
    state.emplace_back(
        "bonds", gather_lists(
                     particles, ranks, bond_width, [&](auto i) { return particles.bonds(i); },
                     [](Bond const& bond, int at) {
                       return at < 2 ? std::array{bond.id, bond.holder}[at] : bond.partners[at - 2];
                     }));
  }
  if (ranks.any(particles.has(column::exclusion_row.id))) {
    state.emplace_back("exclusions",
                       gather_lists(
                           particles, ranks, 1, [&](auto i) { return particles.exclusions(i); },
                           [](ParticleId id, int) { return id; }));
  }
  return state;
}

void restore_particles(System& system, Record const& state) {
  Simulation& simulation = system.current();
  id_range.check(take<Array>(state, "counts"), "counts");
  auto const counts = take<std::vector<std::int64_t>>(state, "counts");
  std::size_t const total = std::reduce(counts.begin(), counts.end());
  auto const columns = take<Record>(state, "columns");
  auto const ids = rows_in<std::int64_t>(columns, "id", total, 1);
  id_range.check(take<Array>(columns, "id"), "id");
  std::future<std::vector<ParticleId>> sorted_ids;
  if (simulation.ranks().is_root()) sorted_ids = std::async(ascending, ids);
  auto const places = rows_in<double>(columns, "pos", total, 3);
  check_saved_positions(places, *simulation.state().box);
  Lists<Bond> const bonds(state, "bonds", total, bond_width, bond_from);
  Lists<ParticleId> const exclusions(state, "exclusions", total, 1, [](std::int64_t const* id) {
    return static_cast<ParticleId>(*id);
  });
  std::vector<Index> const rows = own_rows(counts, places, simulation);

  system.type_count = take<int>(state, "n_part_types");
  simulation.edit_particles().refill([&](Particles& particles, Directory& directory) {
    std::vector<ParticleId> own(rows.size());
    std::ranges::transform(rows, own.begin(), [&](Index k) { return ids[k]; });
    particles.append(own);
    fill_columns(particles, columns, total, rows);
    if (sorted_ids.valid()) directory.add(sorted_ids.get());
    if (!bonds.exist() && !exclusions.exist()) return;

    if (bonds.exist()) particles.write(column::bond_row);
    if (exclusions.exist()) particles.write(column::exclusion_row);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      particles.set_bonds(i, bonds.of(rows[i]));
      particles.set_exclusions(i, exclusions.of(rows[i]));
    }
    for (std::size_t k = 0; simulation.ranks().is_root() && k < total; ++k) {
      directory.adopt(static_cast<ParticleId>(ids[k]), bonds.of(k), exclusions.of(k));
    }
  });
}

}  // namespace doppio::script
