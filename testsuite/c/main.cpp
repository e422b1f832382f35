#include <doppio.h>
#include <gtest/gtest.h>

/// The tests run on rank 0, like any program.
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  int is_root = 0;
  if (doppio_initialize(&is_root) != DOPPIO_SUCCESS) return 1;
  int status = 0;
  if (is_root) {
    status = RUN_ALL_TESTS();
    int const skipped_for_ctest = 77;
    if (status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0) {
      status = skipped_for_ctest;
    }
  }
  return doppio_finalize() == DOPPIO_SUCCESS ? status : 1;
}
