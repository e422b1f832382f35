#include "gpu/census.hpp"
#include "parallel/communicator.hpp"
#include "script_interface/classes/gpu_context.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/class_builder.hpp"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace doppio::script {
namespace {

gpu::Device device_on_root(int id) {
  gpu::Probe const found = gpu::probe();
  if (auto const error = gpu::absence(found, id)) throw Error(*error);
  return found.devices[id];
}

class CudaInitHandle final : public Object {
 public:
  explicit CudaInitHandle(std::optional<std::shared_ptr<GpuContext>> owner)
      : owner_(std::move(owner).value_or(nullptr)) {}

  std::mutex& mutex() override { return owner_ ? owner_->mutex() : Object::mutex(); }

  /// Without an owner, what a new context would be.
  std::shared_ptr<gpu::Context> context(Context const& call) const {
    return owner_ ? owner_->shared_core() : GpuContext(call.communicator).shared_core();
  }

  void choose(Context const& call, std::optional<int> id) const {
    context(call)->choose_device(id);
    if (!owner_) set_default_device(id);
  }

  std::vector<int> devices(Context const& call) const {
    gpu::Census const census = context(call)->census();
    if (auto const error = gpu::obstacle(census)) throw Error(*error);
    return gpu::assign_devices(census);
  }

  void set_devices(Context const& call, std::optional<std::vector<int>> const& ids) const {
    Communicator const& ranks = call.communicator;
    if (ids && std::cmp_not_equal(ids->size(), ranks.size())) {
      fail(ErrorKind::invalid_value, "devices needs one id for each of the ", ranks.size(),
           " rank(s), not ", ids->size());
    }
    choose(call, ids ? std::optional((*ids)[ranks.rank()]) : std::nullopt);
  }

 private:
  std::shared_ptr<GpuContext> owner_;
};

List list_devices(CudaInitHandle& /*self*/) {
  List names;
  for (gpu::Device const& device : gpu::probe().devices) names.emplace_back(device.name);
  return names;
}

List list_properties(CudaInitHandle& self, Context const& call) {
  List rows;
  for (auto const& [host, device] : gpu::distinct_devices(self.context(call)->census())) {
    rows.emplace_back(List{host, device.id, device.name, capability_value(device.capability),
                           device.multiprocessors, device.total_memory});
  }
  return rows;
}

List list_ranks(CudaInitHandle& self, Context const& call) {
  gpu::Census const census = self.context(call)->census();
  std::vector<int> const ids = gpu::assign_devices(census);
  auto const free_memory = gpu::gather_free_memory(census, call.communicator);
  List rows;
  for (std::size_t rank = 0; rank < census.size(); ++rank) {
    gpu::Probe const& found = census[rank].probe;
    bool const exists = !gpu::absence(found, ids[rank]);
    rows.emplace_back(List{rank, census[rank].host, exists ? ids[rank] : Value(),
                           exists ? found.devices[ids[rank]].uuid : Value(),
                           encode(free_memory[rank])});
  }
  return rows;
}

List architectures(CudaInitHandle& /*self*/) {
  List all;
  for (gpu::Architecture const& built : gpu::probe().architectures) {
    all.emplace_back(capability_value(built.capability));
  }
  return all;
}

}  // namespace

void add_cuda_init_classes(Registry& registry) {
  using Self = CudaInitHandle;
  constexpr Dispatch collective = Dispatch::collective;
  Field const id{"id", "Of one of the devices that rank 0 sees."};

  ClassBuilder<Self>(registry, {.name = "CudaInitHandle",
                                .help = "The GPUs of all ranks, and which each uses.",
                                .is_transient = true})
      .constructor<std::optional<std::shared_ptr<GpuContext>>>(
          {{"context",
            "The context whose devices it chooses. Without one it chooses for all contexts that "
            "have not been given a device, and have not yet taken one."}})
      .parameter(
          {"device", "The id of rank 0's GPU. It is set for all ranks; None restores the default."},
          [](Self& self, Context const& call) { return self.devices(call).front(); }, &Self::choose,
          collective, collective)
      .parameter({"devices",
                  "The id of each rank's GPU; by default its place among the ranks of its host, "
                  "modulo the devices that it sees."},
                 &Self::devices, &Self::set_devices, collective, collective)
      .method({"list_devices", "The names of the devices that rank 0 sees, by id.", Dispatch::root},
              &list_devices)
      .method({"list_devices_properties",
               "For each physical GPU: host, id, name, compute capability, multiprocessors and "
               "bytes of memory.",
               collective},
              &list_properties)
      .method({"list_ranks", "For each rank: rank, host, device id, UUID and bytes of free memory.",
               collective},
              &list_ranks)
      .method({"check_device", "Raises unless a kernel runs on the GPU of every rank.", collective},
              [](Self& self, Context const& call) { self.context(call)->check_device(); })
      .method({"gpu_available", "Whether every rank has a GPU that it can use.", collective},
              [](Self& self, Context const& call) {
                return !gpu::obstacle(self.context(call)->census());
              })
      .method({"device_count", "The number of devices that rank 0 sees.", Dispatch::root},
              [](Self&) { return gpu::probe().devices.size(); })
      .method({"device_name", "The name of a device.", Dispatch::root, {id}},
              [](Self&, int device) { return device_on_root(device).name; })
      .method({"total_memory", "The memory of a device, in bytes.", Dispatch::root, {id}},
              [](Self&, int device) { return device_on_root(device).total_memory; })
      .method({"architectures", "The compute capabilities that this build has code for.",
               Dispatch::root},
              &architectures)
      .method({"is_supported", "Whether this build has code for a device.", Dispatch::root, {id}},
              [](Self&, int device) {
                return gpu::is_supported(device_on_root(device), gpu::probe().architectures);
              });
}

}  // namespace doppio::script
