#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

namespace doppio {

/// Some particle types, or if empty, all of them.
using TypeFilter = std::optional<std::vector<int>>;

class TypeSet {
 public:
  explicit TypeSet(TypeFilter const& filter) : has_all_(!filter) {
    if (filter) types_.insert(filter->begin(), filter->end());
  }
  bool contains(int type) const { return has_all_ || types_.contains(type); }

 private:
  bool has_all_;
  std::unordered_set<int> types_;
};

}  // namespace doppio
