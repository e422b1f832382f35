#include "gpu/device.hpp"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <utility>

namespace doppio::gpu {
namespace {

template <class... Parts> Error no_device(Parts const&... parts) {
  return {ErrorKind::no_device, concat("CUDA error: ", parts...)};
}

Error unsupported(Device const& device) {
  return {ErrorKind::unsupported_architecture,
          concat("CUDA error: this build of Doppio has no code for the ", device.name,
                 " of compute capability ", capability_text(device.capability),
                 "; see CMAKE_CUDA_ARCHITECTURES")};
}

}  // namespace

std::vector<Architecture> built_architectures(std::span<int const> capabilities,
                                              std::string_view cmake_list) {
  std::vector<std::string> entries;
  boost::split(entries, std::string(cmake_list), boost::is_any_of(","));
  bool const is_listed = !cmake_list.starts_with("all") && cmake_list != "native";

  std::vector<Architecture> architectures;
  for (int const capability : capabilities) {
    auto const is_listed_without = [&](std::string_view suffix) {
      return std::ranges::any_of(entries, [&](std::string const& entry) {
        return entry.starts_with(std::to_string(capability)) && !entry.ends_with(suffix);
      });
    };
    bool const is_last_of_all = cmake_list.starts_with("all") && capability == capabilities.back();
    architectures.push_back({.capability = capability,
                             .has_machine_code = !is_listed || is_listed_without("-virtual"),
                             .has_ptx = is_last_of_all || is_listed_without("-real")});
  }
  return architectures;
}

bool is_supported(Device const& device, std::span<Architecture const> architectures) {
  return std::ranges::any_of(architectures, [&](Architecture const& built) {
    bool const same_major = built.capability / 10 == device.capability / 10;
    return built.capability <= device.capability &&
           (built.has_ptx || (built.has_machine_code && same_major));
  });
}

std::optional<Error> absence(Probe const& found, int id) {
  if (found.runtime_version == 0) return no_device("this build of Doppio has no CUDA support");
  if (found.driver_version == 0) return no_device("no NVIDIA driver is installed");
  // A driver runs the programs of any toolkit with its own major version.
  if (found.driver_version / 1000 < found.runtime_version / 1000) {
    return no_device("the NVIDIA driver is too old: it supports CUDA ",
                     version_text(found.driver_version), ", and this build of Doppio needs CUDA ",
                     found.runtime_version / 1000);
  }
  if (!found.failure.empty()) return no_device("the NVIDIA driver cannot be used: ", found.failure);
  if (found.devices.empty()) {
    return no_device("no GPU is visible to this process; see CUDA_VISIBLE_DEVICES");
  }
  if (id < 0 || std::cmp_greater_equal(id, found.devices.size())) {
    return no_device("there is no device ", id, "; the ids run from 0 to ",
                     found.devices.size() - 1);
  }
  return std::nullopt;
}

std::optional<Error> obstacle(Probe const& found, int id) {
  if (auto error = absence(found, id)) return error;
  if (!is_supported(found.devices[id], found.architectures)) return unsupported(found.devices[id]);
  return std::nullopt;
}

void fail_unsupported(Device const& device) { throw unsupported(device); }

std::string version_text(int version) { return concat(version / 1000, '.', version % 1000 / 10); }

std::string capability_text(int capability) {
  return concat(capability / 10, '.', capability % 10);
}

}  // namespace doppio::gpu
