#include "gpu/runtime.hpp"

#include "gpu/architecture.hpp"
#include "gpu/buffer.hpp"
#include "gpu/status.hpp"
#include "gpu/stream.hpp"

#include <cudaTypedefs.h>
#include <dlfcn.h>

#include <algorithm>
#include <boost/uuid/uuid.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace doppio::gpu {
namespace {

Device describe(int id, cudaDeviceProp const& properties) {
  boost::uuids::uuid uuid{};
  std::ranges::copy(properties.uuid.bytes, uuid.begin());
  return {.id = id,
          .name = properties.name,
          .uuid = "GPU-" + to_string(uuid),  // as nvidia-smi prints it
          .capability = 10 * properties.major + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .total_memory = properties.totalGlobalMem,
          .max_threads_per_block = properties.maxThreadsPerBlock,
          .max_blocks = properties.maxGridSize[0]};
}

template <class Function> Function driver_function(char const* name) {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return driver == nullptr ? nullptr : reinterpret_cast<Function>(dlsym(driver, name));
}

/// The runtime cannot say that no device is current. Restoring with `cudaSetDevice` would create a
/// context on device 0, which takes memory there, and may belong to another job.
struct CurrentContext {
  PFN_cuCtxGetCurrent_v4000 get = driver_function<decltype(get)>("cuCtxGetCurrent");
  PFN_cuCtxSetCurrent_v4000 set = driver_function<decltype(set)>("cuCtxSetCurrent");
};

CurrentContext const& current_context() {
  static CurrentContext const functions;
  return functions;
}

/// Reports what a DeviceScope does not.
void select(int device) { check(cudaSetDevice(device), concat("selecting device ", device)); }

cudaStream_t lent_stream(std::uintptr_t address) {
  return reinterpret_cast<cudaStream_t>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Probe probe() {
  Probe found{
      .runtime_version = CUDART_VERSION,
      .architectures = built_architectures(built_capabilities(), DOPPIO_CUDA_ARCHITECTURES)};
  int count = 0;
  cudaError_t status = cudaDriverGetVersion(&found.driver_version);
  if (status == cudaSuccess) status = cudaGetDeviceCount(&count);
  for (int id = 0; id < count && status == cudaSuccess; ++id) {
    cudaDeviceProp properties{};
    status = cudaGetDeviceProperties(&properties, id);
    found.devices.push_back(describe(id, properties));
  }
  if (status != cudaSuccess) {
    cudaGetLastError();
    found.devices.clear();
    if (status != cudaErrorNoDevice) found.failure = cudaGetErrorString(status);
  }
  return found;
}

DeviceScope::DeviceScope(std::optional<int> device, bool lingers) noexcept {
  if (!device) return;
  auto const& [get, set] = current_context();
  CUcontext previous = nullptr;
  if (get != nullptr && set != nullptr && get(&previous) == CUDA_SUCCESS) previous_ = previous;
  if (lingers && previous == nullptr) previous_.reset();
  if (cudaSetDevice(*device) != cudaSuccess) cudaGetLastError();
}

DeviceScope::~DeviceScope() {
  if (previous_) current_context().set(static_cast<CUcontext>(*previous_));
}

std::shared_ptr<Stream const> open_stream(int device, std::optional<std::uintptr_t> lent) {
  DeviceScope const scope(device);
  select(device);
  return lent ? std::make_shared<Stream>(lent_stream(*lent)) : std::make_shared<Stream>();
}

std::uintptr_t address_of(Stream const& stream) {
  return reinterpret_cast<std::uintptr_t>(stream.handle());
}

int device_of_stream(std::uintptr_t address) {
  int device = 0;
  check(cudaStreamGetDevice(lent_stream(address), &device), "looking at the lent stream");
  return device;
}

std::size_t free_memory(int device) {
  DeviceScope const scope(device);
  select(device);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free;
}

void check_round_trip(int device) {
  DeviceScope const scope(device);
  select(device);
  Stream const stream;
  Buffer<std::uint64_t> memory;
  std::uint64_t const sent = 0x0123'4567'89ab'cdef;
  std::uint64_t returned = 0;
  memory.assign(std::span(&sent, 1), stream);
  launch_complement(stream, memory.data());
  stream.copy(&returned, memory.data(), sizeof returned);
  stream.wait();
  if (returned != ~sent) {
    fail(ErrorKind::gpu, "CUDA error: a value did not survive the memory of device ", device);
  }
}

}  // namespace doppio::gpu
