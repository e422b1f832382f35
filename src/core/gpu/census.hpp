#pragma once

// The GPUs of all ranks. The functions that take no Communicator are pure.

#include "gpu/device.hpp"
#include "parallel/communicator.hpp"

#include <optional>
#include <string>
#include <vector>

namespace doppio::gpu {

/// What one rank sees.
struct RankDevices {
  std::string host;
  Probe probe;
  std::optional<int> wanted;  ///< the id that it has been told to use
};

/// By rank.
using Census = std::vector<RankDevices>;

/// Collective; every rank gets the whole census. It creates no CUDA context.
Census take_census(Communicator const& ranks, std::optional<int> wanted);

/// The id for each rank: the wanted one, else the rank's place among those of its host, modulo the
/// devices that it sees. Such a device need not exist.
std::vector<int> assign_devices(Census const& census);

/// Why the first rank that cannot use its device cannot; empty if all can.
std::optional<Error> obstacle(Census const& census);

/// The same error, which also names the place where it was met.
Error on_rank(Error const& error, int rank, std::string const& host);

/// Collective. In bytes, on the device of each rank; empty where there is none that it can use. It
/// creates CUDA contexts.
std::vector<std::optional<std::size_t>> gather_free_memory(Census const& census,
                                                           Communicator const& ranks);

struct HostDevice {
  std::string host;
  Device device;
};

/// Each physical GPU once. Ranks that see different devices call them by the same ids, so these
/// are numbered anew on each host, in the order in which the ranks list them.
std::vector<HostDevice> distinct_devices(Census const& census);

}  // namespace doppio::gpu
