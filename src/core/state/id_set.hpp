#pragma once

#include "base/limits.hpp"

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace doppio {

/// An ordered set of ids, kept as runs of consecutive ones. Most systems are a single run.
class IdSet {
 public:
  std::size_t size() const { return size_; }
  bool contains(ParticleId id) const { return run_of(id) != runs_.end(); }
  /// `no_particle` if the set is empty.
  ParticleId highest() const { return runs_.empty() ? no_particle : runs_.rbegin()->second; }
  std::vector<ParticleId> ascending() const;
  /// The lowest id from `start` on that is not in the set.
  ParticleId first_free(ParticleId start) const {
    auto const run = run_of(start);
    return run == runs_.end() ? start : run->second + 1;
  }
  std::optional<ParticleId> first_missing(std::span<ParticleId const> ids) const;

  /// Both return whether the set changed.
  bool insert(ParticleId id);
  bool erase(ParticleId id);
  /// Inserts the first of `ids` for as long as they count up from above the highest, and returns
  /// their number.
  std::size_t extend(std::span<ParticleId const> ids);

 private:
  using Runs = std::map<ParticleId, ParticleId>;  ///< first id to last id

  Runs::const_iterator run_of(ParticleId id) const;

  Runs runs_;
  std::size_t size_ = 0;
};

}  // namespace doppio
