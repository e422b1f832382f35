#include "support/ranks.hpp"

#include <gtest/gtest.h>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>

#include <optional>
#include <string_view>

doppio::Communicator doppio::test::all_ranks() {
  return boost::mpi::environment::initialized() ? Communicator(boost::mpi::communicator())
                                                : Communicator();
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  std::optional<boost::mpi::environment> mpi;
  if (argc > 1 && std::string_view(argv[1]) == "--mpi") mpi.emplace();

  int const status = RUN_ALL_TESTS();
  auto const& tests = *testing::UnitTest::GetInstance();
  int const skipped_for_ctest = 77;
  return status == 0 && tests.successful_test_count() == 0 ? skipped_for_ctest : status;
}
