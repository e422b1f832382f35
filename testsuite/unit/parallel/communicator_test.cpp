#include "parallel/communicator.hpp"

#include "base/error.hpp"
#include "support/ranks.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace doppio {
namespace {

TEST(Communicator, Reduces) {
  auto const ranks = test::all_ranks();
  EXPECT_EQ(ranks.sum(ranks.rank() + 1), ranks.size() * (ranks.size() + 1) / 2);
  EXPECT_EQ(ranks.max(ranks.rank()), ranks.size() - 1);
  EXPECT_EQ(ranks.min(ranks.rank()), 0);
  EXPECT_TRUE(ranks.any(ranks.rank() == ranks.size() - 1));
  EXPECT_FALSE(ranks.any(false));
}

TEST(Communicator, ExchangesParcelsOfAnySize) {
  auto const ranks = test::all_ranks();
  auto const parcel = [](int from, int to) {
    return Bytes(from * to * 100'000, static_cast<std::byte>(from + 16 * to));
  };
  std::vector<int> everyone(ranks.size());
  std::iota(everyone.begin(), everyone.end(), 0);
  std::vector<Communicator::Parcel> parcels;
  parcels.reserve(everyone.size());
  for (int const to : everyone) parcels.push_back({to, parcel(ranks.rank(), to)});

  auto const received = ranks.exchange(std::move(parcels), everyone);
  auto const gathered = ranks.all_gather(parcel(ranks.rank(), 1));
  for (int const from : everyone) {
    EXPECT_EQ(received[from], parcel(from, ranks.rank()));
    EXPECT_EQ(gathered[from], parcel(from, 1));
  }
}

TEST(Communicator, AllRanksThrowTheErrorOfOne) {
  auto const ranks = test::all_ranks();
  try {
    ranks.fail_together([&] {
      if (ranks.rank() == ranks.size() - 1) fail(ErrorKind::invalid_index, "on the last rank");
    });
    ADD_FAILURE() << "nothing was thrown";
  } catch (Error const& error) {
    EXPECT_EQ(error.kind(), ErrorKind::invalid_index);
    EXPECT_STREQ(error.what(), "on the last rank");
  }
  EXPECT_NO_THROW(ranks.fail_together([] {}));
}

}  // namespace
}  // namespace doppio
