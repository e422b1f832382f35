#include "gpu/stream.hpp"

#include "gpu/status.hpp"

#include <utility>

namespace doppio::gpu {

Stream::Stream() {
  check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "creating a stream");
  own_.reset(handle_);
}

void Stream::wait() const { check(cudaStreamSynchronize(handle()), "waiting for the device"); }

void Stream::copy(void* to, void const* from, std::size_t bytes) const {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle()), "copying");
}

void Stream::zero(void* memory, std::size_t bytes) const {
  if (bytes > 0) check(cudaMemsetAsync(memory, 0, bytes, handle()), "clearing memory");
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  handle_.reset(event);
}

void Event::record(Stream const& stream) const {
  check(cudaEventRecord(handle_.get(), stream.handle()), "recording an event");
}

void Event::wait() const { check(cudaEventSynchronize(handle_.get()), "waiting for the device"); }

void Event::hold_up(Stream const& stream) const {
  check(cudaStreamWaitEvent(stream.handle(), handle_.get()), "ordering two streams");
}

Graph::Graph(Stream const& stream, std::function<void()> const& enqueue) {
  if (stream.own_) {
    record(stream, enqueue);
    return;
  }
  // A default stream cannot record, and any lent one may get work from its owner meanwhile.
  Stream const stand_in;
  cudaStream_t lent = std::exchange(stream.handle_, stand_in.handle());
  try {
    record(stand_in, enqueue);
  } catch (...) {
    stream.handle_ = lent;
    throw;
  }
  stream.handle_ = lent;
}

void Graph::record(Stream const& stream, std::function<void()> const& enqueue) {
  Owned<cudaGraph_t, cudaGraphDestroy> recording;
  auto const stop_recording = [&] {
    cudaGraph_t graph = nullptr;
    cudaError_t const status = cudaStreamEndCapture(stream.handle(), &graph);
    recording.reset(graph);
    return status;
  };
  check(cudaStreamBeginCapture(stream.handle(), cudaStreamCaptureModeRelaxed), "recording a graph");
  try {
    enqueue();
  } catch (...) {
    stop_recording();
    throw;
  }
  check(stop_recording(), "recording a graph");

  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, recording.get(), 0), "preparing a graph");
  handle_.reset(executable);
}

void Graph::launch(Stream const& stream) const {
  check(cudaGraphLaunch(handle_.get(), stream.handle()), "launching a graph");
}

}  // namespace doppio::gpu
