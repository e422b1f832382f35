#include "support.hpp"

#include <gmock/gmock.h>

namespace doppio::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

auto near(std::vector<double> const& expected) { return Pointwise(DoubleNear(1e-12), expected); }

/// The spring has k = 2 along x, and its tension over its length is 2/3.
void check_operators_of(Dimer const& dimer) {
  doppio_handle hessian = call(dimer.analysis, "hessian").handle;
  EXPECT_EQ(get(hessian, "size").integer, 6);
  EXPECT_EQ(get(hessian, "nnz").integer, 36);

  std::array const x{1.0, 3.0, 6.0, 0.0, 0.0, 0.0};
  doppio_handle coo = call(hessian, "asformat", {{"format", doppio_text("coo")}}).handle;
  for (doppio_handle each : {hessian, coo, call(hessian, "transpose").handle}) {
    EXPECT_THAT(
        elements_of<double>(call(each, "multiply", {{"x", doppio_real_vector(6, x.data())}})),
        near({2, 2, 4, -2, -2, -4}));
  }
  EXPECT_STATUS(doppio_set(coo, "algorithm", doppio_text("csr_alg2")), DOPPIO_INVALID_ARGUMENT);

  auto const arrays = elements_of<doppio_value>(
      call(hessian, "arrays", {{"base", doppio_integer(1)}, {"triangle", doppio_text("lower")}}));
  EXPECT_THAT(elements_of<std::int64_t>(arrays[0]), testing::ElementsAre(1, 2, 4, 7, 11, 16, 22));

  auto const modes =
      elements_of<doppio_value>(call(dimer.analysis, "normal_modes", {{"k", doppio_integer(6)}}));
  EXPECT_THAT(elements_of<double>(modes[0]), near({0, 0, 0, 4.0 / 3, 4.0 / 3, 4}));
  auto const columns = elements_of<double>(modes[1]);
  EXPECT_NEAR(columns[5] * columns[3 * 6 + 5], -0.5, 1e-12);  // the two move against each other
}

TEST(Sparse, ADimerHasItsHessianAndModes) { check_operators_of(Dimer()); }

TEST_F(OnGpu, ADimerHasItsHessianAndModes) {
  Dimer const dimer;
  check(doppio_system_set_acceleration(dimer.system, DOPPIO_ACCELERATION_GPU_LIBRARY));
  EXPECT_EQ(get(call(dimer.analysis, "hessian").handle, "device").type, DOPPIO_TYPE_INTEGER);
  check_operators_of(dimer);
}

}  // namespace
}  // namespace doppio::test
