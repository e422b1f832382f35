#include "gpu/runtime.hpp"
#include "host/simd/simd_loops.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/class_builder.hpp"

#include <mpi.h>

#include <array>
#include <optional>
#include <string>

namespace doppio::script {
namespace {

class Build final : public Object {};

std::optional<std::string> text_unless_zero(int version) {
  if (version == 0) return std::nullopt;
  return gpu::version_text(version);
}

std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING + 1> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);  // allowed before MPI has started
  return text.data();
}

}  // namespace

void add_build_classes(Registry& registry) {
  ClassBuilder<Build>(registry, {"Build", "", "Facts about the compiled library."})
      .constructor<>({})
      .read_only({"version", "Major, minor and patch, joined by dots."},
                 [](Build&) { return std::string(DOPPIO_VERSION); })
      .read_only({"build_type", "CMake's build type."},
                 [](Build&) { return std::string(DOPPIO_BUILD_TYPE); })
      .read_only({"has_cuda", "Whether the CUDA engine was compiled."},
                 [](Build&) -> bool { return DOPPIO_BUILD_HAS_CUDA; })
      .read_only({"cuda_version", "Of the toolkit that it was built with; None without CUDA."},
                 [](Build&) { return text_unless_zero(gpu::probe().runtime_version); })
      .read_only({"driver_version", "The CUDA version of rank 0's driver; None without one."},
                 [](Build&) { return text_unless_zero(gpu::probe().driver_version); })
      .read_only({"simd_target", "The instruction set of the vector loops on rank 0."},
                 [](Build&) { return host::simd_target(); })
      .read_only({"mpi_library", "As the MPI library describes itself."},
                 [](Build&) { return mpi_library(); });
}

}  // namespace doppio::script
