#pragma once

// For device memory that passes between Doppio and another library, which has streams of its own.
// Streams are given by their addresses. This header needs none of CUDA's.

#include <cstddef>
#include <cstdint>
#include <memory>

namespace doppio::gpu {

/// What `consumer` gets from now on waits for what `producer` has got so far. The host goes on.
void order_streams(int device, std::uintptr_t producer, std::uintptr_t consumer);

/// Memory for a result. It knows when it is written, and so may outlive the stream that writes it.
class Parcel {
 public:
  virtual ~Parcel() = default;

  virtual std::uintptr_t address() const = 0;
  /// It is written once `producer` has done what it has got so far.
  virtual void seal(std::uintptr_t producer) const = 0;

  virtual bool is_written() const = 0;
  virtual void wait() const = 0;
  /// What `consumer` gets from now on waits until it is written.
  virtual void hold_back(std::uintptr_t consumer) const = 0;
};

std::unique_ptr<Parcel> make_parcel(int device, std::size_t bytes);

}  // namespace doppio::gpu
