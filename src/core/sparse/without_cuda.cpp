// Stands in for the files that need CUDA, in a build without it. No context holds a device there.

#include "base/error.hpp"
#include "sparse/device.hpp"

namespace doppio::sparse {
namespace {

[[noreturn]] void fail_without_cuda() {
  fail(ErrorKind::no_device, "CUDA error: this build has no CUDA support");
}

}  // namespace

std::unique_ptr<DeviceMatrix> upload(Matrix const&, Layout const&, gpu::Context&) {
  fail_without_cuda();
}
std::unique_ptr<Algebra> device_algebra(DeviceMatrix&, gpu::Context&) { fail_without_cuda(); }

}  // namespace doppio::sparse
