#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>

namespace doppio::gpu {

/// Releases a CUDA object. A failure is ignored: at exit the runtime may be gone already.
template <auto destroy> struct Release {
  template <class T> void operator()(T* handle) const { destroy(handle); }
};
template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<destroy>>;

/// A queue of work on the device. Only `wait` waits for it.
class Stream {
 public:
  Stream();
  /// Stays the caller's. It may be a default stream.
  explicit Stream(cudaStream_t lent) : handle_(lent) {}

  cudaStream_t handle() const { return handle_; }
  void wait() const;

  /// In any direction. A source in ordinary host memory may be changed as soon as this returns.
  void copy(void* to, void const* from, std::size_t bytes) const;
  void zero(void* memory, std::size_t bytes) const;

 private:
  friend class Graph;

  Owned<cudaStream_t, cudaStreamDestroy> own_;
  mutable cudaStream_t handle_ = nullptr;  ///< a Graph diverts a lent stream while it records
};

/// A place in a stream that the host or another stream can wait for.
class Event {
 public:
  Event();

  void record(Stream const& stream) const;
  void wait() const;
  /// What `stream` is given from now on waits for that place. The host does not.
  void hold_up(Stream const& stream) const;

 private:
  Owned<cudaEvent_t, cudaEventDestroy> handle_;
};

/// Launches, recorded with their arguments, that can be repeated at the cost of one.
class Graph {
 public:
  /// Records what `enqueue` puts into the stream, without running it.
  Graph(Stream const& stream, std::function<void()> const& enqueue);

  void launch(Stream const& stream) const;

 private:
  void record(Stream const& stream, std::function<void()> const& enqueue);

  Owned<cudaGraphExec_t, cudaGraphExecDestroy> handle_;
};

}  // namespace doppio::gpu
