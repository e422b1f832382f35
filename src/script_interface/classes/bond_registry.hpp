#pragma once

#include "physics/potentials.hpp"
#include "script_interface/object/object.hpp"
#include "state/bond_table.hpp"

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {

/// A bond as the script holds it. It belongs to no System, and may be registered with several.
class BondObject final : public Object {
 public:
  explicit BondObject(Kept<BondedPotential> formula) : potential(std::move(formula)) {}

  /// Of a type of term that a file has named, and to which the script has yet to give a potential.
  struct Placeholder {
    std::string kind, name;
  };

  Kept<BondedPotential> const potential;  ///< of a placeholder, any with that many partners
  std::optional<Placeholder> placeholder;
  std::atomic<int> latest_id = -1;  ///< under which it was last registered
};

/// The objects behind the entries of a BondTable.
class BondRegistry {
 public:
  /// Throws unless `set` may be called. It is apart, since write access to the table makes the
  /// forces stale even if nothing is written.
  void check(int id, BondObject const& bond) const;
  void set(BondTable& table, int id, std::shared_ptr<BondObject> const& bond);
  void remove(BondTable& table, int id);
  void clear(BondTable& table);

  std::vector<int> ids() const;
  int next_id() const { return next_id_; }
  void skip_to(int next_id) { next_id_ = std::max(next_id_, next_id); }
  /// Throws if there are any, and names them.
  void refuse_placeholders() const;
  /// Throws if the id is not registered.
  std::shared_ptr<BondObject> const& at(int id) const;
  /// The id of a registered bond, which is given as an object or as that id.
  int id_of(Value const& bond) const;
  /// The object, or the id if that has been removed from the registry.
  Value object_or_id(int id) const;

 private:
  std::map<int, std::shared_ptr<BondObject>> bonds_;
  std::set<int> placeholders_;
  int next_id_ = 0;
};

}  // namespace doppio::script
