#include "gpu/nvrtc.hpp"

#include "base/error.hpp"

#include <nvJitLink.h>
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

std::string linked(Program const& program, std::string const& own_code) {
  Library linker(LibraryId::nvjitlink);
  linker.load();
  std::string const architecture = concat("-arch=sm_", program.capability);
  std::string const kernel = "-kernels-used=" + program.kernel;
  std::array options{"-lto", architecture.c_str(), kernel.c_str(), "-prec-div=0", "-prec-sqrt=0"};

  nvJitLinkHandle handle = nullptr;
  std::unique_ptr<nvJitLinkHandle, decltype(&nvJitLinkDestroy)> owner(
      nullptr, DOPPIO_FUNCTION(linker, nvJitLinkDestroy));
  DOPPIO_CALL(linker, nvJitLinkCreate, &handle, options.size(), options.data());
  owner.reset(&handle);
  auto const check = [&](nvJitLinkResult status, char const* call) {
    std::size_t size = 0;
    DOPPIO_CALL(linker, nvJitLinkGetErrorLogSize, handle, &size);
    std::vector<char> log(size + 1);
    DOPPIO_CALL(linker, nvJitLinkGetErrorLog, handle, log.data());
    linker.check(status, call, log.data());
  };
  auto* const add = DOPPIO_FUNCTION(linker, nvJitLinkAddData);
  check(add(handle, NVJITLINK_INPUT_FATBIN, program.caller.data(), program.caller.size(), "caller"),
        "nvJitLinkAddData");
  check(add(handle, NVJITLINK_INPUT_LTOIR, own_code.data(), own_code.size(), "program"),
        "nvJitLinkAddData");
  check(DOPPIO_FUNCTION(linker, nvJitLinkComplete)(handle), "nvJitLinkComplete");

  std::size_t size = 0;
  DOPPIO_CALL(linker, nvJitLinkGetLinkedCubinSize, handle, &size);
  std::string code(size, '\0');
  DOPPIO_CALL(linker, nvJitLinkGetLinkedCubin, handle, code.data());
  return code;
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
  if (!program.caller.empty()) options.push_back("--dlink-time-opt");
  nvrtcResult const status = DOPPIO_FUNCTION(nvrtc, nvrtcCompileProgram)(
      compiled, static_cast<int>(options.size()), options.data());
  nvrtc.check(status, "nvrtcCompileProgram", log_of(nvrtc, compiled));

  std::size_t size = 0;
  if (!program.caller.empty()) {
    DOPPIO_CALL(nvrtc, nvrtcGetLTOIRSize, compiled, &size);
    std::string code(size, '\0');
    DOPPIO_CALL(nvrtc, nvrtcGetLTOIR, compiled, code.data());
    return linked(program, code);
  }
  DOPPIO_CALL(nvrtc, nvrtcGetCUBINSize, compiled, &size);
  std::string code(size, '\0');
  DOPPIO_CALL(nvrtc, nvrtcGetCUBIN, compiled, code.data());
  return code;
}

}  // namespace doppio::gpu
