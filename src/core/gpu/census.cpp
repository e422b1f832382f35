#include "gpu/census.hpp"

#include "gpu/runtime.hpp"

#include <sys/utsname.h>

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <map>
#include <set>
#include <sstream>
#include <utility>

namespace doppio::gpu {

template <class Archive> void serialize(Archive& archive, Device& device, unsigned /*version*/) {
  archive & device.id & device.name & device.uuid & device.capability & device.multiprocessors;
  archive & device.total_memory & device.max_threads_per_block & device.max_blocks;
}

template <class Archive>
void serialize(Archive& archive, Architecture& built, unsigned /*version*/) {
  archive & built.capability & built.has_machine_code & built.has_ptx;
}

template <class Archive> void serialize(Archive& archive, RankDevices& rank, unsigned /*version*/) {
  Probe& found = rank.probe;
  archive & rank.host & found.driver_version & found.runtime_version;
  archive & found.architectures & found.devices & found.failure;
  bool has_wish = rank.wanted.has_value();
  int wanted = rank.wanted.value_or(0);
  archive & has_wish & wanted;
  if (has_wish) rank.wanted = wanted;
}

namespace {

std::string host_name() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

}  // namespace

Census take_census(Communicator const& ranks, std::optional<int> wanted) {
  RankDevices own{.host = host_name(), .probe = probe(), .wanted = wanted};
  std::stringbuf output;
  boost::archive::binary_oarchive(output) << own;
  Bytes bytes;
  append_all(bytes, std::span(output.view().data(), output.view().size()));

  Census census;
  for (Bytes const& part : ranks.all_gather(bytes)) {
    std::stringbuf input(std::string(reinterpret_cast<char const*>(part.data()), part.size()));
    boost::archive::binary_iarchive(input) >> census.emplace_back();
  }
  return census;
}

std::vector<int> assign_devices(Census const& census) {
  std::map<std::string, int> ranks_on_host;
  std::vector<int> ids;
  ids.reserve(census.size());
  for (auto const& [host, found, wanted] : census) {
    int const local_rank = ranks_on_host[host]++;
    auto const visible = static_cast<int>(found.devices.size());
    ids.push_back(wanted.value_or(visible == 0 ? 0 : local_rank % visible));
  }
  return ids;
}

std::optional<Error> obstacle(Census const& census) {
  std::vector<int> const ids = assign_devices(census);
  for (int rank = 0; std::cmp_less(rank, census.size()); ++rank) {
    if (auto const error = obstacle(census[rank].probe, ids[rank])) {
      return on_rank(*error, rank, census[rank].host);
    }
  }
  return std::nullopt;
}

Error on_rank(Error const& error, int rank, std::string const& host) {
  return {error.kind(), concat(error.what(), " (rank ", rank, " on ", host, ")"),
          error.failed_call()};
}

std::vector<std::optional<std::size_t>> gather_free_memory(Census const& census,
                                                           Communicator const& ranks) {
  int const id = assign_devices(census)[ranks.rank()];
  Bytes own;
  try {
    if (!absence(census[ranks.rank()].probe, id)) append(own, free_memory(id));
  } catch (Error const&) {
    own.clear();  // the device is full, or another process has it to itself
  }
  std::vector<std::optional<std::size_t>> by_rank;
  for (Bytes const& part : ranks.all_gather(own)) {
    by_rank.emplace_back();
    if (!part.empty()) by_rank.back() = ByteReader(part).read<std::size_t>();
  }
  return by_rank;
}

std::vector<HostDevice> distinct_devices(Census const& census) {
  std::map<std::string, std::set<std::string>> seen_on_host;
  std::vector<HostDevice> distinct;
  for (RankDevices const& rank : census) {
    for (Device const& device : rank.probe.devices) {
      auto& seen = seen_on_host[rank.host];
      if (!seen.insert(device.uuid).second) continue;
      distinct.push_back({rank.host, device});
      distinct.back().device.id = static_cast<int>(seen.size()) - 1;
    }
  }
  return distinct;
}

}  // namespace doppio::gpu
