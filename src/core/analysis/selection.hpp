#pragma once

#include "engine/sampler.hpp"
#include "parallel/communicator.hpp"
#include "state/particles.hpp"

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace doppio {

/// The particles that an observable is about: some ids in their order, or whichever have some types
/// at the time, by ascending id, or all.
class Selection {
 public:
  Selection();
  static Selection of_ids(std::vector<ParticleId> ids);
  static Selection of_types(std::vector<int> types);

  /// Empty if it depends on the system.
  std::optional<std::size_t> size() const {
    return ids_ ? std::optional(ids_->size()) : std::nullopt;
  }

 private:
  friend class Selector;

  std::uint64_t serial_;
  std::optional<std::vector<ParticleId>> ids_;
  std::optional<std::vector<int>> types_;
};

/// Finds Selections among the particles of one system, and remembers them while these stay put.
class Selector {
 public:
  /// Collective. Throws if an id does not exist. Only with `needs_order` are there `places`.
  std::shared_ptr<Chosen const> resolve(Selection const& selection, bool needs_order,
                                        Particles const& particles, Communicator const& ranks);

 private:
  std::map<std::pair<std::uint64_t, bool>, std::shared_ptr<Chosen const>> known_;
  std::optional<Revision> known_at_;
};

}  // namespace doppio
