#include "gpu/nvrtc.hpp"

#include "base/error.hpp"

#include <nvrtc.h>

#include <memory>

namespace doppio::gpu {
namespace {

std::string log_of(Library const& nvrtc, nvrtcProgram program) {
  std::size_t size = 0;
  DOPPIO_CALL(nvrtc, nvrtcGetProgramLogSize, program, &size);
  std::vector<char> log(size + 1);
  DOPPIO_CALL(nvrtc, nvrtcGetProgramLog, program, log.data());
  return log.data();
}

}  // namespace

std::string compile_with(Library const& nvrtc, Program const& program) {
  nvrtcProgram compiled = nullptr;
  std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
      nullptr, DOPPIO_FUNCTION(nvrtc, nvrtcDestroyProgram));
  DOPPIO_CALL(nvrtc, nvrtcCreateProgram, &compiled, program.source.c_str(), "program.cu", 0,
              nullptr, nullptr);
  owner.reset(&compiled);

  std::string const architecture = concat("--gpu-architecture=sm_", program.capability);
  std::vector<char const*> options{architecture.c_str()};
  for (std::string const& option : program.options) options.push_back(option.c_str());
  nvrtcResult const status = DOPPIO_FUNCTION(nvrtc, nvrtcCompileProgram)(
      compiled, static_cast<int>(options.size()), options.data());
  nvrtc.check(status, "nvrtcCompileProgram", log_of(nvrtc, compiled));

  std::size_t size = 0;
  DOPPIO_CALL(nvrtc, nvrtcGetCUBINSize, compiled, &size);
  std::string code(size, '\0');
  DOPPIO_CALL(nvrtc, nvrtcGetCUBIN, compiled, code.data());
  return code;
}

}  // namespace doppio::gpu
