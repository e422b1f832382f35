#include "cuda/linked_pairs.hpp"

#include <gtest/gtest.h>

#include <array>
#include <vector>

namespace doppio::cuda {
namespace {

// The compilers need no GPU, so this runs wherever Doppio was built with CUDA.
TEST(LinkedStep, EveryOperationCompilesIntoTheKernel) {
  std::vector<double> steps;
  for (int operation = 0; operation <= static_cast<int>(Operation::of_second); ++operation) {
    steps.insert(steps.end(), {1.0 * operation, Registers::force, 0, 0});
  }
  std::array const programs{Samples{steps.data(), steps.size()}, Samples{steps.data(), 4}};
  gpu::Library nvrtc(gpu::LibraryId::nvrtc);
  nvrtc.load();
  for (auto const& [precision, capability] :
       {std::pair{Precision::mixed, 90}, {Precision::fp64, 80}}) {
    auto const program = linked_program({.programs = programs}, precision, capability);
    std::string const code = gpu::compile_with(nvrtc, program);
    EXPECT_TRUE(code.starts_with("\177ELF"));
    EXPECT_NE(code.find(".text." + program.kernel), std::string::npos);
    for (char const* inlined : {".text.force_in", ".text.property_of"})
      EXPECT_EQ(code.find(inlined), std::string::npos) << inlined << " is not inlined";
  }
}

}  // namespace
}  // namespace doppio::cuda
