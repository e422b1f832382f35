#include "support.hpp"

#include <malloc.h>

#include <cstdlib>

// Null unless the program is built with AddressSanitizer, whose heap the C library does not see.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" __attribute__((weak)) std::size_t __sanitizer_get_current_allocated_bytes();

namespace doppio::test {
namespace {

std::int64_t bytes_in_use() {
  if (__sanitizer_get_current_allocated_bytes != nullptr)
    return static_cast<std::int64_t>(__sanitizer_get_current_allocated_bytes());
  auto const heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

/// Ends in a result, a refusal and a fault, which all take other ways out.
void create_run_and_destroy() {
  Dimer dimer;
  doppio_handle pairs = dimer.part("NonBondedInteractions");
  doppio_handle wca = create("WCAInteraction", {{"interactions", doppio_object(pairs)},
                                                {"type_a", doppio_integer(0)},
                                                {"type_b", doppio_integer(0)}});
  call(wca, "set_params", {{"epsilon", doppio_real(1)}, {"sigma", doppio_real(1.4)}});
  check(dimer.run(2));
  doppio_value positions = call(dimer.particles, "read_pos", {{"id", dimer.ids}});
  EXPECT_EQ(dimer.run(-1), DOPPIO_INVALID_ARGUMENT);
  call(dimer.particles, "update", {{"id", dimer.ids}, {"pos", doppio_real_vector(3, box.data())}});
  EXPECT_EQ(dimer.run(1), DOPPIO_EXCEPTION);

  check(doppio_release(&positions));
  check(doppio_release(&dimer.ids));
  for (doppio_handle handle : {dimer.system, dimer.particles, dimer.bonds, dimer.analysis,
                               dimer.spring, dimer.scheme, dimer.integrator, pairs, wca}) {
    check(doppio_destroy(handle));
  }
}

TEST(Leaks, CyclesOfCreateRunAndDestroyLeaveNothing) {
  char const* const wanted = std::getenv("DOPPIO_LEAK_CYCLES");  // NOLINT(concurrency-mt-unsafe)
  std::int64_t const cycles = wanted != nullptr ? std::stoll(wanted) : 10'000;
  for (int k = 0; k < 1000; ++k) create_run_and_destroy();  // fills the caches of the allocator
  std::int64_t const before = bytes_in_use();
  ASSERT_GT(before, 0);
  for (std::int64_t k = 0; k < cycles; ++k) create_run_and_destroy();
  // Those caches vary by some kilobytes, and the smallest leak is 8 bytes in each cycle.
  EXPECT_LT(bytes_in_use() - before, 32'000);
}

}  // namespace
}  // namespace doppio::test
