#include "state/id_set.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace doppio {
namespace {

TEST(IdSet, BehavesLikeAnOrderedSet) {
  std::mt19937 generator(3);
  for (ParticleId const lowest : {0, limits::highest_id - 39}) {
    IdSet ids;
    std::set<ParticleId> model;
    for (int edit = 0; edit < 5000; ++edit) {
      auto const id = static_cast<ParticleId>(lowest + generator() % 40);
      ASSERT_EQ(ids.contains(id), model.contains(id));
      ASSERT_EQ(ids.first_missing({&id, 1}).has_value(), !model.contains(id));
      if (generator() % 2 == 0) {
        ASSERT_EQ(ids.insert(id), model.insert(id).second);
      } else {
        ASSERT_EQ(ids.erase(id), model.erase(id) == 1);
      }
      ASSERT_EQ(ids.ascending(), std::vector(model.begin(), model.end()));
      ASSERT_EQ(ids.highest(), model.empty() ? no_particle : *model.rbegin());
    }
  }
}

}  // namespace
}  // namespace doppio
