#pragma once

#include "physics/potentials.hpp"
#include "script_interface/object/object.hpp"
#include "state/bond_table.hpp"

#include <atomic>
#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace doppio::script {

/// A bond as the script holds it. It belongs to no System, and may be registered with several.
class BondObject final : public Object {
 public:
  explicit BondObject(Kept<BondedPotential> formula) : potential(std::move(formula)) {}

  Kept<BondedPotential> const potential;
  std::atomic<int> latest_id = -1;  ///< under which it was last registered
};

/// The objects behind the entries of a BondTable.
class BondRegistry {
 public:
  /// Under the next id, which it returns.
  int add(BondTable& table, std::shared_ptr<BondObject> const& bond);
  void set(BondTable& table, int id, std::shared_ptr<BondObject> const& bond);
  void remove(BondTable& table, int id);
  void clear(BondTable& table);

  std::vector<int> ids() const;
  /// Throws if the id is not registered.
  std::shared_ptr<BondObject> const& at(int id) const;
  /// The id of a registered bond, which is given as an object or as that id.
  int id_of(Value const& bond) const;
  /// The object, or the id if that has been removed from the registry.
  Value object_or_id(int id) const;

 private:
  std::map<int, std::shared_ptr<BondObject>> bonds_;
  int next_id_ = 0;
};

}  // namespace doppio::script
