#pragma once

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "state/bond.hpp"
#include "state/id_set.hpp"

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace doppio {

class Particles;

/// Which particles exist and how they are linked. Only the root has one, so a script can check and
/// edit all of this without communication; the owners learn of the edits before the next
/// evaluation. An edit that throws has changed nothing.
class Directory {
 public:
  IdSet const& ids() const { return ids_; }
  /// Throws `invalid_state`, or `invalid_value` for a negative id.
  void require(std::span<ParticleId const> ids) const;

  void add(std::span<ParticleId const> ids);
  /// Also deletes every bond and exclusion that names them.
  void remove(std::span<ParticleId const> ids);

  /// In the order in which they were added.
  std::vector<Bond> bonds_held_by(ParticleId holder) const;
  /// As holder or partner. An id that does not exist has none of either.
  std::span<Bond const> bonds_with(ParticleId member) const { return links(member).bonds; }
  std::span<ParticleId const> excluded_by(ParticleId id) const { return links(id).exclusions; }
  /// Those of all particles, by ascending holder.
  std::vector<Bond> all_bonds() const;
  /// The holders must exist, the partners need not yet.
  void add_bonds(std::span<Bond const> bonds);
  void remove_bond(Bond const& bond);
  void replace_bonds_held_by(ParticleId holder, std::span<Bond const> bonds);

  /// In ascending order.
  std::span<ParticleId const> exclusions(ParticleId id) const;
  void add_exclusion(ParticleId a, ParticleId b);
  void remove_exclusion(ParticleId a, ParticleId b);
  void replace_exclusions(ParticleId id, std::span<ParticleId const> excluded);
  /// Excludes any two particles that are at most `distance` two-body bonds apart.
  void exclude_bonded_neighbors(int distance);

  /// Makes `edits`, which remove no particle, and takes them back whether they throw or not. If
  /// they do not, the same edits will succeed for real, so that a series of them is all or nothing.
  void rehearse(std::function<void()> const& edits);

  /// Takes note of links that the particle's owner has already. Each member of a bond and of an
  /// exclusion must be given its own copy.
  void adopt(ParticleId id, std::span<Bond const> bonds, std::span<ParticleId const> exclusions);

  /// The links of some of the particles whose links have changed, for `apply_changes`. Empty once
  /// all have been taken.
  Bytes take_changes();
  static void apply_changes(Bytes const& changes, Particles& particles);

 private:
  struct Links {
    std::vector<Bond> bonds;  ///< as holder or partner
    std::vector<ParticleId> exclusions;
    bool changed = false;
  };

  /// What a rehearsal has to take back.
  struct Journal {
    std::size_t changed_count;
    std::vector<ParticleId> added;
    std::unordered_map<ParticleId, std::optional<Links>> earlier_links;
  };

  void end_rehearsal();
  Links const& links(ParticleId id) const;
  Links& edit(ParticleId id);
  void check_bond(Bond const& bond) const;
  void link(Bond const& bond);
  void unlink(Bond const& bond);
  bool excludes(ParticleId a, ParticleId b) const;
  void check_exclusion(ParticleId a, ParticleId b) const;
  void exclude(ParticleId a, ParticleId b);
  void include(ParticleId a, ParticleId b);
  std::unordered_set<ParticleId> bonded_within(ParticleId start, int distance) const;

  IdSet ids_;
  std::unordered_map<ParticleId, Links> links_;
  std::vector<ParticleId> changed_;
  std::optional<Journal> journal_;
};

}  // namespace doppio
