#include "gpu/stream.hpp"

#include "gpu/status.hpp"

namespace doppio::gpu {

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  handle_.reset(stream);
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

Graph::Graph(Stream const& stream, std::function<void()> const& enqueue) {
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
