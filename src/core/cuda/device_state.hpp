#pragma once

// What the kernels see: plain values and pointers into device memory, passed as one argument.
//
// The device sorts its particles in space, and the host keeps its own order. A particle's index on
// the host is its *home*: see Roster. What a step reads and writes all the time is kept sorted; all
// the rest stays in the host's order, so that neither a sort nor a copy has to know about it.

#include "base/box.hpp"
#include "cuda/control.hpp"
#include "cuda/layout.hpp"
#include "engine/bonded_entry.hpp"
#include "engine/cutoff_rule.hpp"
#include "engine/pair_lookup.hpp"
#include "physics/coulomb.hpp"
#include "physics/motion.hpp"
#include "state/column_view.hpp"

#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace doppio::cuda {

inline constexpr int warp_size = 32;

/// In the host's order. Optional columns may be null.
struct HomeColumns {
  ColumnView<ParticleId const> id;
  ColumnView<std::int32_t> image;
  ColumnView<double> force;
  ColumnView<double> position, velocity;  ///< on their way to or from the sorted columns
  ColumnView<std::int32_t const> type, molecule, fixed, propagation, exclusion_row;
  ColumnView<double const> mass, external_force, charge;
  ParticleId const* exclusions;

  bool operator==(HomeColumns const&) const = default;
};

/// In the order of the last sort, on two sides: see `Control::side`.
struct SortedColumns {
  ColumnView<double> position[2], velocity[2];
  Index* home;

  bool operator==(SortedColumns const&) const = default;
};

/// Where the chunks of one warp's 32 particles lie. Chunk k of all 32 is consecutive in memory, and
/// the bonds come first, a BondEnd in each. Shorter rows are filled up with the particle's own
/// index.
///
/// The step is bound by the memory's bandwidth, and the sort puts neighbours at nearby indices. So
/// a chunk holds a group of four neighbours as 16-bit offsets. In a *wide* slab, where that is not
/// enough, a chunk with their upper halves follows each.
struct alignas(16) Slab {
  std::size_t first_chunk;
  int groups;
  std::uint16_t bonds;  ///< even
  bool is_wide;

  DOPPIO_PORTABLE std::size_t chunks() const {
    return std::size_t{warp_size} * (bonds + (is_wide ? 2 : 1) * groups);
  }
};
static_assert(limits::bonds_per_particle < UINT16_MAX);

/// Each particle's bonds and all its neighbours: a thread sums its own force, in a fixed order.
struct Lists {
  uint4* compact[2];          ///< the position on the Lattice, and the class
  uint4* anchor;              ///< the position on the Lattice at the last build, and the id
  ColumnView<double> origin;  ///< that position in full, which only a checkpoint needs
  std::uint16_t* classes;     ///< once more, for loops that need nothing else of `compact`
  Slab* slabs;
  uint2* chunks;
  std::size_t capacity;  ///< in chunks
  Step longest_life;     ///< in steps

  bool operator==(Lists const&) const = default;
};

/// A particle's way through the sort.
struct alignas(16) Ticket {
  int cell;
  Index place;  ///< see SortSpace
  Index home;
  ParticleId id;
};

/// For the counting sort. Its prefix sum treats the cells in segments, a warp for each.
struct SortSpace {
  Ticket* tickets;          ///< in the old order, with the place of their arrival in the cell
  Ticket* tickets_by_cell;  ///< with their place in the old order
  Index* sorted_index;      ///< by home
  int* cell_count;          ///< zero between sorts
  int* segment_count;       ///< zero between sorts
  Index* cell_start;
  int segments, segment_size;
  bool fills_sorted_index;

  bool operator==(SortSpace const&) const = default;
};

/// A TwelveSix, ready for the force loop.
template <class Real> struct alignas(16) TwelveSixForce {
  Real sigma2, stiffness, inner2, cutoff2;

  bool operator==(TwelveSixForce const&) const = default;
};

/// For each pair of classes, what the step with linked expressions needs.
template <class Real> struct LinkedTable {
  static constexpr int widest_common_row = 16;

  /// A row has the square of the expression's range, the number of its program, and its constants.
  Real const* rows;
  int width;
  /// What acts beside it. A negative cutoff2 leaves the whole pair to the general form.
  TwelveSixForce<Real> const* rests;
  /// If all pairs are alike. Here they cost no loads.
  Real common_row[widest_common_row];
  TwelveSixForce<Real> common_rest;

  bool operator==(LinkedTable const&) const = default;
};

enum class PairForm : std::uint8_t {
  uniform,      ///< the same TwelveSix between all particles
  few_classes,  ///< a TwelveSix for each pair of classes, in shared memory
  twelve_six,   ///< the same for any number
  one_class,    ///< any potentials but expressions, the same between all particles
  general,
  linked,  ///< of `Pairs::linked_step` alone
};

/// What pair formulas read of the sorted particles.
struct SortedProperties {
  PropertyColumns by_home;
  Index const* home;

  /// Of one particle. It loads nothing until it is asked.
  struct Of {
    SortedProperties const* all;
    Index i;

    DOPPIO_FORMULA double operator[](int property) const {
      return all->by_home.at(property, all->home[i]);
    }
  };
  DOPPIO_FORMULA PropertyPair<Of> between(Index i, Index j) const { return {{this, i}, {this, j}}; }

  bool operator==(SortedProperties const&) const = default;
};

struct Pairs : PairLookup {
  static constexpr int few_classes = 20;

  PairForm form;
  void* linked_step;  ///< a kernel that stands in for that of the form, or null
  SortedProperties properties;
  bool ranges_differ;
  float const* range_of_class;  ///< the longest, towards any class that is present and no giant
  /// Every particle looks at all giants, and not for them in the cells: see `choose_giants`.
  char const* is_giant;  ///< by class
  Index const* giants;   ///< their homes
  int giant_count;

  template <class Real> struct Fused {
    TwelveSixForce<Real> uniform;
    /// Square. In the general form, a negative cutoff2 marks the pairs that have other potentials.
    TwelveSixForce<Real> const* table;
    /// If it has one, all pairs share the inner2 of `uniform`.
    bool has_rule;
    CutoffRule<Real> rule;
    LinkedTable<Real> linked;

    bool operator==(Fused const&) const = default;
  };
  Fused<float> in_float;
  Fused<double> in_double;

  bool operator==(Pairs const&) const = default;
};

/// A bond between two particles in a Slab: half a BondedEntry.
struct alignas(8) BondEnd {
  Index partner;
  unsigned slot_and_member;

  DOPPIO_PORTABLE BondedEntry entry() const {
    return {{partner, not_found, not_found}, slot_and_member};
  }
};

/// Which formulas the bonds of a step kernel may have.
enum class BondForm : std::uint8_t {
  springs,  ///< those that call no function, which would cost every step some registers
  any,
};

template <class Formula>
inline constexpr bool is_spring =
    std::is_same_v<Formula, FeneBond> || std::is_same_v<Formula, HarmonicBond>;

/// By home, and naming partners by home. Null without bonded terms.
struct Bonds {
  Index const* row_start;
  BondedEntry const* entries;
  /// Of each row, the bonds for the Slab. Null if the device evaluates none.
  Index const* ends_start;
  BondEnd const* ends;
  BondForm form;
  AnyBondedPotential const* potentials;  ///< by slot
  BondedKinds on_device;                 ///< of the kinds that are in use
  ColumnView<double> bending_force;      ///< of angles and dihedrals, sorted; null without them

  struct Row {
    BondedEntry const *first, *last;

    DOPPIO_PORTABLE BondedEntry const* begin() const { return first; }
    DOPPIO_PORTABLE BondedEntry const* end() const { return last; }
  };
  DOPPIO_PORTABLE Row row(Index home) const {
    if (entries == nullptr) return {};
    return {entries + row_start[home], entries + row_start[home + 1]};
  }

  bool operator==(Bonds const&) const = default;
};

/// The virtual sites that have a reference, by home. Null if there are none.
struct Sites {
  Index const* references;
  Index const* row_start;
  Index const* followers;

  struct Row {
    Index const *first, *last;

    DOPPIO_PORTABLE Index const* begin() const { return first; }
    DOPPIO_PORTABLE Index const* end() const { return last; }
  };
  DOPPIO_PORTABLE Index reference_of(Index home) const {
    return references == nullptr ? not_found : references[home];
  }
  DOPPIO_PORTABLE Row followers_of(Index home) const {
    if (references == nullptr) return {};
    return {followers + row_start[home], followers + row_start[home + 1]};
  }

  bool operator==(Sites const&) const = default;
};

/// What electrostatics keeps by sorted particle. Each pointer is null if nothing needs it.
struct Charges {
  double* charge;
  float* in_float;
  Slab* slabs;  ///< a second list, of the charges near a charge. Its chunks are among the others.
  ColumnView<double> force;
  CoulombPair pair;
  bool has_bonds;

  bool operator==(Charges const&) const = default;
};

enum class Role : std::uint8_t {
  interior,  ///< its force needs no ghost
  boundary,
  ghost,
};

/// The owned particles that a launch treats.
enum class Share : std::uint8_t { all, interior, boundary };

/// Messages name a particle by its id, since each rank has other homes.
struct alignas(8) NamedHome {
  ParticleId id;
  Index home;
};

/// The Domain of this rank. On one rank all is zero, and every particle is owned.
struct DomainView {
  int rank, ranks;
  Vec3i shape;
  Vec3d per_width;  ///< of a brick
  double reach;
  // As in the Roster.
  Index const* first_homes;
  char const *is_resident, *is_peer;
  NamedHome const* by_id;  ///< all homes
  /// By home. It is right about the members, and about all that a resident is linked to.
  int* owner;
  Role* role;  ///< sorted

  DOPPIO_PORTABLE bool owns(Index home) const { return owner == nullptr || owner[home] == rank; }
  DOPPIO_PORTABLE bool includes(Share share, Index i) const {
    if (role == nullptr) return true;
    if (share == Share::all) return role[i] != Role::ghost;
    return role[i] == (share == Share::interior ? Role::interior : Role::boundary);
  }

  bool operator==(DomainView const&) const = default;
};

/// The stages of the StepPlan that treat each particle alone.
struct Motion {
  double time_step, force_cap;
  bool descends, has_thermostat;
  SteepestDescent descent;
  LangevinForce langevin;
  std::uint64_t seed;
  std::uint64_t noise_offset;  ///< the thermostat's counter, less the Step

  bool operator==(Motion const&) const = default;
};

struct DeviceState {
  Index size;  ///< of the sorted columns, with ghosts
  Control* control;
  Box box;
  Vec3d per_edge;  ///< zero along open axes
  Layout layout;
  HomeColumns columns;
  SortedColumns sorted;
  Lists lists;
  SortSpace sort;
  Pairs pairs;
  Bonds bonds;
  DomainView domain;
  Motion motion;
  Sites sites;
  Charges charges;

  void set_box(Box const& present) {
    box = present;
    for (int axis = 0; axis < 3; ++axis)
      per_edge[axis] = box.periodic[axis] ? 1 / box.edges[axis] : 0;
  }
  bool has_links() const { return bonds.entries != nullptr || sites.references != nullptr; }

  /// The sorted index of a home, or `not_found` if it is not on this device.
  DOPPIO_PORTABLE Index find(Index home) const {
    if (home == not_found) return not_found;
    Index const i = sort.sorted_index[home];
    return i >= 0 && i < size && sorted.home[i] == home ? i : not_found;
  }

  bool operator==(DeviceState const&) const = default;
};

}  // namespace doppio::cuda
