#include "gpu/runtime.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/class_builder.hpp"

#include <string>

namespace doppio::script {
namespace {

class Build final : public Object {};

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
      .method({"gpu_available", "Whether rank 0 can use a GPU.", Dispatch::root},
              [](Build&) { return !gpu::obstacle(gpu::probe(), 0); });
}

}  // namespace doppio::script
