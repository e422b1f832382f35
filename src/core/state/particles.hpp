#pragma once

#include "base/aligned_array.hpp"
#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "base/tracked.hpp"
#include "state/bond.hpp"
#include "state/column_view.hpp"
#include "state/columns.hpp"
#include "state/id_index.hpp"
#include "state/row_pool.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace doppio {

namespace gpu {
class Context;
}

/// Holds newer values of some columns than the host has: a device.
class ColumnSource {
 public:
  virtual ~ColumnSource() = default;

  /// Writes the column to host memory, whose components are `stride` elements apart.
  virtual void download(ColumnId column, void* destination, std::size_t stride) = 0;
};

/// The particles of one rank, as columns.
///
/// Each component is aligned and padded to whole vectors of 16 elements. The padding holds no
/// particular values. A view lasts until the number or the order of the particles changes, or an
/// engine runs.
class Particles {
 public:
  Particles();

  std::size_t size() const { return size_; }
  bool has(ColumnId column) const { return columns_[column].exists; }

  /// Null if the column does not exist.
  template <class T> ColumnView<T const> read(Column<T> column) const {
    return {static_cast<T const*>(fetch(column.id)), capacity_};
  }

  /// Creates the column if need be, and advances its revision.
  template <class T> ColumnView<T> write(Column<T> column) {
    if (!has(column.id)) create(column.id);
    ++columns_[column.id].revision;
    ++revision_;
    return {static_cast<T*>(fetch(column.id)), capacity_};
  }

  /// Between a column of three components and a vector for each particle.
  void copy(Column<double> column, std::vector<Vec3d>& vectors) const;
  void assign(Column<double> column, std::span<Vec3d const> vectors);
  /// Writes zero for all particles.
  void zero(Column<double> column);

  /// Declares that `source` has written the column. The host fetches it at the next access.
  void written_by(ColumnSource& source, ColumnId column);
  /// Makes the device of `context` current for each fetch, whoever's read sets it off.
  void fetch_within(gpu::Context const& context) { context_ = &context; }
  /// Brings every column to the host, as a source must before it goes away.
  void fetch_all() const;

  /// Adding, removing and reordering particles advance the revision of every column.
  Revision revision(ColumnId column) const { return columns_[column].revision; }
  Revision revision() const { return revision_; }

  Index find(ParticleId id) const { return index().find(id); }
  /// For many look-ups in a row.
  IdIndex const& index() const;

  /// The bonds that a particle takes part in, as holder or partner.
  std::span<Bond const> bonds(std::size_t i) const { return bonds_.row(read(column::bond_row), i); }
  /// Calls `visit(i, bond)` for the bonds of one particle after another.
  template <class Visit> void for_each_bond(Visit visit) const {
    bonds_.for_each(read(column::bond_row), size_, visit);
  }
  /// Whether there are columns for bonds or virtual sites, which *link* particles at any distance.
  bool has_links() const { return has(column::bond_row.id) || has(column::site_reference.id); }
  /// Calls `visit(i, id)` for the other members of each bond, and for the reference of each site.
  template <class Visit> void for_each_link(Visit visit) const {
    auto const id = read(column::id);
    for_each_bond([&](std::size_t i, Bond const& bond) {
      bond.for_each_member([&](ParticleId member) {
        if (member != id(i)) visit(static_cast<Index>(i), member);
      });
    });
    auto const reference = read(column::site_reference);
    for (std::size_t i = 0; reference && i < size_; ++i) {
      if (reference(i) >= 0) visit(static_cast<Index>(i), reference(i));
    }
  }
  RowPool<Bond> const& bond_pool() const { return bonds_; }
  void set_bonds(std::size_t i, std::span<Bond const> bonds);

  /// In ascending order. An exclusion is stored with both of its particles.
  std::span<ParticleId const> exclusions(std::size_t i) const {
    return exclusions_.row(read(column::exclusion_row), i);
  }
  RowPool<ParticleId> const& exclusion_pool() const { return exclusions_; }
  void set_exclusions(std::size_t i, std::span<ParticleId const> excluded);

  /// Adds particles with initial values at the end.
  void append(std::span<ParticleId const> ids);
  /// Moves the last particle into the gap.
  void remove(Index i);
  /// Also gives up the optional columns.
  void clear();
  /// Leaves the particles with these indices, in this order.
  void keep(std::span<Index const> order);

  /// Becomes a copy of some consecutive particles, with the same columns.
  void assign(Particles const& whole, std::size_t first, std::size_t count);
  /// The way back, for the size, the bonds and the exclusions. The other columns are left to be
  /// filled.
  void take_shape_of(std::span<Particles const* const> parts);

  enum class Cargo : std::uint8_t { everything, halo_columns };
  Bytes pack(std::span<Index const> indices, Cargo cargo) const;
  /// Adds packed particles at the end, and returns their number.
  std::size_t unpack(Bytes const& packed);

 private:
  struct Storage {
    AlignedArray<std::byte> bytes;
    bool exists = false;
    Revision revision = 0;
    ColumnSource* newer = nullptr;
  };

  void* fetch(ColumnId column) const {
    if (columns_[column].newer != nullptr) download(column);
    return columns_[column].bytes.data();
  }
  void download(ColumnId column) const;
  void create(ColumnId column);
  void fill_initial(ColumnId column, std::size_t first);
  void grow(std::size_t count);
  void reserve(std::size_t capacity);
  bool is_indexed() const { return indexed_at_ == revision(column::id.id); }
  /// Calls `visit(column, view)` with write access for each column that exists.
  template <class Visit> void write_each(Visit visit);

  gpu::Context const* context_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  mutable std::array<Storage, column_table.size()> columns_;
  std::vector<ColumnId> existing_;  ///< ascending
  Revision revision_ = 0;           ///< the sum of those of the columns
  RowPool<Bond> bonds_;
  RowPool<ParticleId> exclusions_;
  AlignedArray<std::byte> spare_;
  mutable IdIndex index_;
  mutable std::optional<Revision> indexed_at_;
};

}  // namespace doppio
