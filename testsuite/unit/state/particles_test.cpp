#include "state/particles.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <vector>

namespace doppio {
namespace {

struct Model {
  double mass = 1;
  std::vector<ParticleId> exclusions;
};

void expect_equal(Particles const& particles, std::map<ParticleId, Model> const& model) {
  ASSERT_EQ(particles.size(), model.size());
  for (auto const& [id, expected] : model) {
    Index const i = particles.find(id);
    ASSERT_NE(i, not_found);
    ASSERT_EQ(particles.read(column::id)(i), id);
    ASSERT_EQ(particles.read(column::mass).value_or(i, 1), expected.mass);
    ASSERT_TRUE(std::ranges::equal(particles.exclusions(i), expected.exclusions));
  }
}

std::vector<Index> shuffled_indices(std::size_t count, std::mt19937& generator) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, generator);
  return order;
}

TEST(Particles, KeepTheirValuesThroughAnyEdits) {
  std::mt19937 generator(5);
  Particles particles;
  std::map<ParticleId, Model> model;
  for (int edit = 0; edit < 3000; ++edit) {
    // Multiples of a power of two, which would all share a bucket if ids were only masked.
    auto const id = static_cast<ParticleId>(generator() % 100 * (edit % 2 == 0 ? 1 : 4096));
    Index const i = particles.find(id);
    ASSERT_EQ(i != not_found, model.contains(id));
    auto const action = generator() % 5;
    if (i == not_found) {
      particles.append({&id, 1});
      model[id] = {};
    } else if (action == 0) {
      particles.remove(i);
      model.erase(id);
    } else if (action == 1) {
      particles.write(column::mass)(i) = model[id].mass = edit + 2;
    } else if (action == 2) {
      model[id].exclusions.assign(generator() % 9, edit);
      particles.set_exclusions(i, model[id].exclusions);
    } else if (action == 3) {
      particles.keep(shuffled_indices(particles.size(), generator));
    } else {
      Bytes const packed = particles.pack({&i, 1}, Particles::Cargo::everything);
      particles.remove(i);
      particles.unpack(packed);
    }
    expect_equal(particles, model);
  }
  EXPECT_LT(particles.exclusion_pool().entries().size(), 20 * model.size());
}

TEST(Particles, CreateAColumnAtItsFirstWrite) {
  Particles particles;
  particles.append(std::vector<ParticleId>{4, 2});
  EXPECT_FALSE(particles.read(column::mass));
  Revision const before = particles.revision();
  particles.read(column::position);
  EXPECT_EQ(particles.revision(), before);

  particles.write(column::mass)(0) = 3;
  EXPECT_GT(particles.revision(), before);
  EXPECT_EQ(particles.read(column::mass)(1), 1);
}

TEST(Particles, FetchAColumnOnceAndOnlyWhenAsked) {
  struct Device : ColumnSource {
    int downloads = 0;
    void download(ColumnId /*column*/, void* destination, std::size_t stride) override {
      ++downloads;
      ColumnView<double>{static_cast<double*>(destination), stride}.set(0, {1, 2, 3});
    }
  } device;
  Particles particles;
  particles.append(std::vector<ParticleId>{0});
  particles.written_by(device, column::velocity.id);

  particles.read(column::position);
  EXPECT_EQ(device.downloads, 0);
  EXPECT_EQ(particles.read(column::velocity).vector(0), (Vec3d{1, 2, 3}));
  particles.fetch_all();
  EXPECT_EQ(device.downloads, 1);
}

}  // namespace
}  // namespace doppio
