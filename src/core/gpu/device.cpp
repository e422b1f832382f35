#include "gpu/device.hpp"

#include "base/error.hpp"

#include <cuda_runtime_api.h>

namespace doppio::gpu {
namespace {

std::string version_text(int version) { return concat(version / 1000, '.', version % 1000 / 10); }

std::string unsupported(Probe const& found) {
  return concat("this build of Doppio has no code for the ", found.name, " (compute capability ",
                found.capability / 10, '.', found.capability % 10,
                "); see CMAKE_CUDA_ARCHITECTURES");
}

}  // namespace

Probe probe() {
  Probe found{.runtime_version = CUDART_VERSION, .lowest_capability = lowest_built_capability()};
  cudaDeviceProp properties{};
  cudaError_t status = cudaDriverGetVersion(&found.driver_version);
  if (status == cudaSuccess) status = cudaGetDeviceCount(&found.devices);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, 0);
  if (status != cudaSuccess) {
    cudaGetLastError();
    found.devices = 0;
    if (status != cudaErrorNoDevice) found.failure = cudaGetErrorString(status);
    return found;
  }
  found.name = properties.name;
  found.capability = 10 * properties.major + properties.minor;
  found.multiprocessors = properties.multiProcessorCount;
  return found;
}

std::optional<std::string> obstacle(Probe const& found) {
  if (found.driver_version == 0) return "no NVIDIA driver is installed";
  // A driver runs the programs of any toolkit with its own major version.
  if (found.driver_version / 1000 < found.runtime_version / 1000) {
    return concat("the NVIDIA driver is too old: it supports CUDA ",
                  version_text(found.driver_version), ", and this build of Doppio needs CUDA ",
                  found.runtime_version / 1000);
  }
  if (!found.failure.empty()) return "the NVIDIA driver cannot be used: " + found.failure;
  if (found.devices == 0) return "no GPU is visible to this process; see CUDA_VISIBLE_DEVICES";
  if (found.capability < found.lowest_capability) return unsupported(found);
  return std::nullopt;
}

Probe require_device() {
  Probe found = probe();
  if (auto const reason = obstacle(found)) fail(ErrorKind::gpu, "CUDA error: ", *reason);
  return found;
}

void fail_unsupported(Probe const& found) {
  fail(ErrorKind::gpu, "CUDA error: ", unsupported(found));
}

}  // namespace doppio::gpu
