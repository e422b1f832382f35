#include "script_interface/classes/gpu_context.hpp"

#include "parallel/communicator.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/dispatch/dispatcher.hpp"
#include "script_interface/object/class_builder.hpp"
#include "script_interface/object/layout.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {
namespace {

using Address = std::optional<std::int64_t>;
using Capability = std::array<int, 2>;

constexpr int no_default = -1;
std::atomic<int> default_device = no_default;

std::optional<int> read_default_device() {
  int const id = default_device;
  return id == no_default ? std::nullopt : std::optional(id);
}

Field const jit_cache_dir{"jit_cache_dir",
                          "Where compiled kernels are kept; by default $XDG_CACHE_HOME/doppio, "
                          "else ~/.cache/doppio. Only the user may be able to write it."};
Field const jit_threads{
    "jit_threads", "The most compilers at a time; by default one per core.", {.lowest = 1}};

void open(GpuContext& self, std::optional<int> device, Address stream, Address cublas,
          Address cusolver, std::optional<std::string> const& directory,
          std::optional<int> threads) {
  gpu::Loan const loan{stream, cublas, cusolver};
  self.core().check(loan);  // before a folder is made
  self.core().set_jit_threads(threads);
  self.core().set_jit_cache_directory(directory);
  self.core().open(device, loan);
}

ObjectRef start_context(Dispatcher& dispatcher, List& arguments,
                        std::function<ObjectRef()> const& construct) {
  ObjectRef context = construct();
  if (!std::ranges::all_of(arguments, &Value::is_none)) {
    dispatcher.call(context->class_info().method("_open"), context.get(), arguments);
  }
  return context;
}

std::optional<gpu::Device> usable_device(GpuContext& self) {
  if (gpu::obstacle(self.core().census())) return std::nullopt;
  return self.core().find_device();
}

Value read_target(GpuContext& self) {
  if (auto const target = self.core().chosen_target()) return capability_value(*target);
  auto const device = usable_device(self);
  return device ? capability_value(device->capability) : Value();
}

void set_target(GpuContext& self, std::optional<Capability> const& target) {
  std::optional<int> capability;
  if (target) {
    auto const [major, minor] = *target;
    if (major < 1 || minor > 9) {
      fail(ErrorKind::invalid_value, major, '.', minor, " is not a compute capability");
    }
    capability = 10 * major + minor;
  }
  self.core().set_compute_capability_target(capability);
}

List own_version() {
  List numbers;
  std::istringstream text(DOPPIO_VERSION);
  for (std::string part; std::getline(text, part, '.');) numbers.emplace_back(std::stoi(part));
  return numbers;
}

std::vector<std::string> texts(Value const& list) {
  std::vector<std::string> all;
  for (Value const& text : list.as<List>())
    all.push_back(admitted<std::string>(text, "each member"));
  return all;
}

/// Every rank compiles. Returns the root's counts, and the bytes of each program's code.
List compile(GpuContext& self, Context const& call, List const& sources, List const& options,
             int capability) {
  std::vector<gpu::Program> programs;
  for (std::string& source : texts(sources)) {
    programs.push_back({std::move(source), texts(options), capability});
  }
  gpu::Compilation result;
  call.communicator.fail_together([&] { result = self.core().compile(programs); });
  List code;
  for (std::string const& bytes : result.code) {
    code.push_back(encode(std::vector<unsigned char>(bytes.begin(), bytes.end())));
  }
  return {result.compiled, result.most_at_once, std::move(code)};
}

void add_context(Registry& registry) {
  using Self = GpuContext;
  ClassBuilder<Self> builder(
      registry, {.name = "Context",
                 .help = "A GPU for each rank, the stream on which work is ordered, and CUDA's "
                         "libraries. It takes the GPU at first need, or at once if it is given a "
                         "device or a stream.",
                 .is_transient = true,
                 .construction = start_context});
  builder.method(
      {"_open",
       "The collective part of the constructor.",
       Dispatch::collective,
       {{"device", "The id of the GPU."},
        {"stream", "The address of a CUDA stream that stays the caller's.", non_negative},
        {"cublas", "The address of a cuBLAS handle that is bound to that stream.", non_negative},
        {"cusolver", "The same for a dense cuSOLVER handle.", non_negative},
        jit_cache_dir,
        jit_threads}},
      &open);
  builder
      .constructor(registry.find("Context").method("_open").arguments,
                   [](Object*, List const&, Context const& call) {
                     return ObjectRef(std::make_shared<Self>(call.communicator));
                   })
      .parameter(
          {"device", "The id of rank 0's GPU; None if there is none. It is set for all ranks."},
          [](Self& self) {
            auto const device = usable_device(self);
            return device ? Value(device->id) : Value();
          },
          [](Self& self, std::optional<int> id) { self.core().choose_device(id); },
          Dispatch::collective, Dispatch::collective)
      .read_only({"stream", "The address of rank 0's stream; None until the GPU is taken."},
                 [](Self& self) -> Address {
                   if (!self.core().holds_device()) return std::nullopt;
                   return gpu::address_of(self.core().stream());
                 })
      .parameter(
          math_mode_field(), [](Self& self) { return math_modes.name_of(self.core().math_mode()); },
          [](Self& self, std::string const& name) {
            self.core().set_math_mode(math_modes.parse(name));
          })
      .parameter({"compute_capability_target",
                  "Major and minor of the GPU for which algorithms and launch shapes are chosen. "
                  "None stands for the device's own.",
                  {0, 99}},
                 &read_target, &set_target, Dispatch::collective, Dispatch::collective)
      .read_only({"version", "Major, minor and patch of Doppio."},
                 [](Self& self) {
                   self.core();
                   return own_version();
                 })
      .parameter(
          jit_cache_dir, [](Self& self) { return self.core().jit_cache_directory().string(); },
          [](Self& self, std::optional<std::string> const& directory) {
            self.core().set_jit_cache_directory(directory);
          },
          Dispatch::collective)
      .parameter(
          jit_threads, [](Self& self) { return self.core().jit_threads(); },
          [](Self& self, std::optional<int> threads) { self.core().set_jit_threads(threads); })
      .read_only({"closed", "Whether close() has been called."},
                 [](Self& self) { return self.shared_core()->is_closed(); })
      .method({"close",
               "Frees all that it owns; later use raises. Its Systems keep their particles, and "
               "can go on in a mode of the host.",
               Dispatch::collective},
              [](Self& self) { self.shared_core()->close(); })
      .method({"_library_names", "What a Library may be named.", Dispatch::root},
              [](Self&) { return List(gpu::library_names.begin(), gpu::library_names.end()); })
      .method({"_compile",
               "Compiles through the cache.",
               Dispatch::collective,
               {{"sources", "Texts in CUDA C++."},
                {"options", "For NVRTC.", {}, List{}},
                {"capability", "10 major + minor.", {}, 80}}},
              &compile);
}

gpu::LibraryId library_id(std::string const& name) {
  Choices<gpu::LibraryId, gpu::library_names.size()> libraries{.parameter = "name"};
  for (std::size_t k = 0; k < libraries.entries.size(); ++k) {
    libraries.entries.at(k) = {gpu::library_names.at(k), static_cast<gpu::LibraryId>(k)};
  }
  return libraries.parse(name);
}

class Library final : public Object {
 public:
  Library(std::shared_ptr<GpuContext> context, std::string const& name)
      : context_(std::move(context)), id_(library_id(name)) {
    context_->core();
  }

  std::mutex& mutex() override { return context_->mutex(); }
  gpu::Library& core() const { return context_->core().library(id_); }

  void load(Context const& call) const {
    bool const was_loaded = core().is_loaded();
    try {
      call.communicator.fail_together([&] { core().load(); });
    } catch (...) {
      if (!was_loaded) release();  // on the ranks that had it
      throw;
    }
  }

  void release() const {
    auto const scope = context_->core().enter();
    core().release();
  }

  Address address_of_handle(Context const& call) const {
    if (!core().has_handle()) return std::nullopt;
    context_->core().acquire();
    void* address = nullptr;
    call.communicator.fail_together([&] { address = context_->core().handle(id_); });
    return reinterpret_cast<std::intptr_t>(address);
  }

 private:
  std::shared_ptr<GpuContext> context_;
  gpu::LibraryId id_;
};

void add_library(Registry& registry) {
  using Self = Library;
  ClassBuilder<Self>(registry, {"Library", "", "One of CUDA's libraries, opened at first use."})
      .constructor<std::shared_ptr<GpuContext>, std::string>(
          {{"context", "The owner."}, {"name", "cufft, cusparse, cublas, cusolver or nvrtc."}})
      .read_only({"name", "Which one it is."},
                 [](Self& self) { return std::string(self.core().name()); })
      .read_only({"loaded", "Whether it is open."},
                 [](Self& self) { return self.core().is_loaded(); })
      .read_only({"version", "Major, minor and patch; None until it is loaded."},
                 [](Self& self) {
                   gpu::Version const& version = self.core().version();
                   return self.core().is_loaded() ? List(version.begin(), version.end()) : Value();
                 })
      .read_only({"path", "Of its file on rank 0; None until it is loaded."},
                 [](Self& self) {
                   return self.core().is_loaded() ? self.core().path().string() : Value();
                 })
      .read_only({"handle",
                  "The address of rank 0's handle, which is bound to the context's stream and made "
                  "on demand. None for a library without handles."},
                 &Self::address_of_handle, Dispatch::collective)
      .method({"load", "Opens it, unless it is open.", Dispatch::collective}, &Self::load)
      .method({"release", "Destroys its own handle and closes it. The next use loads it again.",
               Dispatch::collective},
              &Self::release);
}

}  // namespace

GpuContext::GpuContext(Communicator const& ranks)
    : core_(std::make_shared<gpu::Context>(ranks, read_default_device)) {}

gpu::Context& GpuContext::core() const {
  core_->require_open();
  return *core_;
}

void set_default_device(std::optional<int> id) { default_device = id.value_or(no_default); }

Field math_mode_field() {
  return {"math_mode",
          "The arithmetic of pair forces: 'fp64', 'mixed', or 'default' for double on the host and "
          "mixed on a GPU."};
}

List capability_value(int capability) { return {capability / 10, capability % 10}; }

void add_gpu_classes(Registry& registry) {
  add_context(registry);
  add_library(registry);
}

}  // namespace doppio::script
