// Stands in for the files that need CUDA, in a build without it.

#include "gpu/handover.hpp"
#include "gpu/library.hpp"
#include "gpu/nvrtc.hpp"
#include "gpu/runtime.hpp"

namespace doppio::gpu {
namespace {

// NOLINTNEXTLINE(bugprone-unchecked-optional-access): an empty probe lacks every device
[[noreturn]] void fail_without_cuda() { throw absence(probe(), 0).value(); }

}  // namespace

Probe probe() { return {}; }

DeviceScope::DeviceScope(std::optional<int> /*device*/, bool /*lingers*/) noexcept {}
DeviceScope::~DeviceScope() = default;

std::shared_ptr<Stream const> open_stream(int, std::optional<std::uintptr_t>) {
  fail_without_cuda();
}
std::uintptr_t address_of(Stream const&) { fail_without_cuda(); }
int device_of_stream(std::uintptr_t) { fail_without_cuda(); }
std::size_t free_memory(int) { fail_without_cuda(); }
void check_round_trip(int) { fail_without_cuda(); }

void order_streams(int, std::uintptr_t, std::uintptr_t) { fail_without_cuda(); }
std::unique_ptr<Parcel> make_parcel(int, std::size_t) { fail_without_cuda(); }

LibraryTraits const& traits_of(LibraryId) { fail_without_cuda(); }
std::string compile_with(Library const&, Program const&) { fail_without_cuda(); }

}  // namespace doppio::gpu
