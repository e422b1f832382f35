#include "gpu/handover.hpp"

#include "gpu/buffer.hpp"
#include "gpu/runtime.hpp"
#include "gpu/status.hpp"
#include "gpu/stream.hpp"

namespace doppio::gpu {
namespace {

using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;

/// The legacy default stream has two addresses, and this gives one of them for both.
cudaStream_t stream_at(std::uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return address == 0 ? cudaStreamLegacy : reinterpret_cast<cudaStream_t>(address);
}

OwnedEvent make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return OwnedEvent(event);
}

void record(OwnedEvent const& event, std::uintptr_t stream) {
  check(cudaEventRecord(event.get(), stream_at(stream)), "recording an event");
}

void make_wait(std::uintptr_t stream, OwnedEvent const& event) {
  check(cudaStreamWaitEvent(stream_at(stream), event.get(), cudaEventWaitDefault),
        "ordering two streams");
}

class DeviceParcel final : public Parcel {
 public:
  DeviceParcel(int device, std::size_t bytes) : device_(device) {
    DeviceScope const scope(device_);
    written_ = make_event();
    memory_.resize(bytes);
  }
  DeviceParcel(DeviceParcel const&) = delete;
  DeviceParcel& operator=(DeviceParcel const&) = delete;
  ~DeviceParcel() override {
    DeviceScope const scope(device_);
    memory_ = {};
    written_.reset();
  }

  std::uintptr_t address() const override {
    return reinterpret_cast<std::uintptr_t>(memory_.data());
  }

  void seal(std::uintptr_t producer) const override {
    DeviceScope const scope(device_);
    record(written_, producer);
  }

  bool is_written() const override {
    DeviceScope const scope(device_);
    cudaError_t const status = cudaEventQuery(written_.get());
    if (status == cudaErrorNotReady) {
      cudaGetLastError();  // or the check of a later launch might find it
      return false;
    }
    check(status, "asking for a result");
    return true;
  }

  void wait() const override {
    DeviceScope const scope(device_);
    check(cudaEventSynchronize(written_.get()), "waiting for the device");
  }

  void hold_back(std::uintptr_t consumer) const override {
    DeviceScope const scope(device_);
    make_wait(consumer, written_);
  }

 private:
  int device_;
  OwnedEvent written_;
  Buffer<std::byte> memory_;
};

}  // namespace

void order_streams(int device, std::uintptr_t producer, std::uintptr_t consumer) {
  if (stream_at(producer) == stream_at(consumer)) return;
  DeviceScope const scope(device);
  OwnedEvent const event = make_event();  // CUDA keeps it for as long as a stream waits for it
  record(event, producer);
  make_wait(consumer, event);
}

std::unique_ptr<Parcel> make_parcel(int device, std::size_t bytes) {
  return std::make_unique<DeviceParcel>(device, bytes);
}

}  // namespace doppio::gpu
