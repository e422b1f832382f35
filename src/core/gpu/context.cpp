#include "gpu/context.hpp"

#include "base/error.hpp"
#include "gpu/cache_directory.hpp"

#include <string>
#include <utility>

namespace doppio::gpu {

Context::Context(Communicator ranks, DefaultDevice default_device)
    : ranks_(std::move(ranks)),
      default_device_(std::move(default_device)),
      libraries_{Library(LibraryId::cufft), Library(LibraryId::cusparse),
                 Library(LibraryId::cublas), Library(LibraryId::cusolver),
                 Library(LibraryId::nvrtc)} {}

Context::~Context() { give_up_device(); }

void Context::require_open() const {
  if (closed_) fail(ErrorKind::invalid_state, "the GPU context is closed");
}

DeviceScope Context::enter() const noexcept {
  if (!holds_device()) return DeviceScope(std::nullopt);
  // A CUDA-aware MPI needs the device between calls too, and when it is finalised.
  return DeviceScope(device_.id, /*lingers=*/ranks_.reaches_device_memory());
}

void Context::attach(Tenant& tenant) {
  require_open();
  std::scoped_lock const lock(tenancy_);
  tenants_.push_back(&tenant);
}

void Context::detach(Tenant& tenant) noexcept {
  std::scoped_lock const lock(tenancy_);
  auto const scope = enter();
  tenant.leave_device();
  std::erase(tenants_, &tenant);
}

Library& Context::library(LibraryId id) {
  require_open();
  return libraries_.at(static_cast<std::size_t>(id));
}

std::filesystem::path Context::jit_cache_directory() const {
  return jit_cache_directory_ ? *jit_cache_directory_ : CacheDirectory::default_path();
}

Compilation Context::compile(std::span<Program const> programs) {
  return compile_cached(programs, library(LibraryId::nvrtc), jit_cache_directory(), jit_threads());
}

Device const& Context::device() const {
  if (!holds_device()) fail(ErrorKind::internal, "the GPU context has not acquired its device");
  return device_;
}

Stream const& Context::stream() const {
  device();
  return *stream_;
}

void* Context::handle(LibraryId id) {
  auto const scope = enter();
  return library(id).handle(stream());
}

void Context::set_jit_threads(std::optional<int> threads) {
  if (threads && *threads < 1) {
    fail(ErrorKind::invalid_value, "jit_threads must be >= 1, not ", *threads);
  }
  jit_threads_ = threads;
}

std::optional<int> Context::unless_default(std::optional<int> id) const {
  return id || !default_device_ ? id : default_device_();
}

Census Context::census() const {
  require_open();
  return take_census(ranks_, holds_device() ? device_.id : unless_default(chosen_));
}

Device Context::find_device() const { return holds_device() ? device_ : find_device(chosen_); }

Device Context::find_device(std::optional<int> id) const {
  require_open();
  Census const all = take_census(ranks_, unless_default(id));
  if (auto const error = obstacle(all)) throw Error(*error);
  return all[ranks_.rank()].probe.devices[assign_devices(all)[ranks_.rank()]];
}

void Context::acquire() {
  if (!holds_device()) move_to(find_device());
}

void Context::choose_device(std::optional<int> id) {
  require_open();
  if (id || (holds_device() && !stream_is_lent_)) {
    Device const device = find_device(id);
    if (holds_device() && ranks_.any(device.id != device_.id)) {
      if (stream_is_lent_) {
        fail(ErrorKind::invalid_state, "the context stays on device ", device_.id,
             ", where its lent stream is");
      }
      move_to(device);
    }
  }
  chosen_ = id;
}

void Context::check(Loan const& loan) const {
  if (!loan.stream && (loan.cublas || loan.cusolver)) {
    fail(ErrorKind::invalid_value, "a lent handle needs the stream that it is bound to");
  }
  if (loan.cublas == 0U || loan.cusolver == 0U) {
    fail(ErrorKind::invalid_value, "a lent handle must not be null");
  }
  if (loan.stream && ranks_.size() > 1) {
    fail(ErrorKind::invalid_value, "a stream can be lent on one rank only, and there are ",
         ranks_.size());
  }
}

void Context::open(std::optional<int> device, Loan const& loan) {
  check(loan);
  if (holds_device()) fail(ErrorKind::invalid_state, "the GPU context is open already");
  choose_device(device);
  if (loan.stream) {
    borrow(*loan.stream, loan);
  } else if (device) {
    acquire();
  }
}

void Context::borrow(std::uintptr_t lent_stream, Loan const& loan) {
  if (auto const error = absence(probe(), chosen_.value_or(0))) throw Error(*error);

  int const id = [&] {
    DeviceScope const scope(chosen_);
    return device_of_stream(lent_stream);
  }();
  if (chosen_ && *chosen_ != id) {
    fail(ErrorKind::invalid_value, "the lent stream is on device ", id, ", not ", *chosen_);
  }
  move_to(find_device(id), lent_stream);
  try {
    auto const scope = enter();
    for (auto const& [library_id, address] : {std::pair(LibraryId::cublas, loan.cublas),
                                              std::pair(LibraryId::cusolver, loan.cusolver)}) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      if (address) library(library_id).borrow(reinterpret_cast<void*>(*address), stream());
    }
  } catch (...) {
    close();  // or one handle might stay, without its stream
    throw;
  }
}

void Context::set_compute_capability_target(std::optional<int> capability) {
  require_open();
  if (capability != target_) vacate([&] { target_ = capability; });
}

void Context::set_jit_cache_directory(std::optional<std::filesystem::path> const& directory) {
  require_open();
  std::optional<std::filesystem::path> checked;
  if (directory) {
    if (directory->empty() || directory->native().find('\0') != std::string::npos) {
      fail(ErrorKind::invalid_value, "jit_cache_dir must be the path of a folder");
    }
    // Ranks may have other working directories, and the script's is the one that counts.
    Bytes path;
    ranks_.fail_together([&] { append_list(path, std::span(absolute(*directory).native())); });
    ranks_.broadcast(path);
    auto const letters = ByteReader(path).read_list<char>();
    checked.emplace(letters.begin(), letters.end());
    ranks_.fail_together([&] { CacheDirectory const opened(*checked); });
  }
  jit_cache_directory_ = checked;
}

void Context::check_device() const {
  Census const all = census();
  if (auto const error = obstacle(all)) throw Error(*error);
  ranks_.fail_together([&] {
    try {
      check_round_trip(assign_devices(all)[ranks_.rank()]);
    } catch (Error const& error) {
      throw on_rank(error, ranks_.rank(), all[ranks_.rank()].host);
    }
  });
}

void Context::close() {
  vacate([&] {
    give_up_device();
    closed_ = true;
  });
}

void Context::move_to(Device const& device, std::optional<std::uintptr_t> lent_stream) {
  // The new stream comes first, since the device may be busy or full.
  DeviceScope const scope(device.id);
  std::shared_ptr<Stream const> stream;
  ranks_.fail_together([&] { stream = open_stream(device.id, lent_stream); });
  vacate([&] {
    if (holds_device()) give_up_device();
    device_ = device;
    stream_ = std::move(stream);
    stream_is_lent_ = lent_stream.has_value();
  });
}

void Context::vacate(std::function<void()> const& change) {
  std::scoped_lock const lock(tenancy_);
  if (holds_device()) {
    auto const scope = enter();
    ranks_.fail_together([&] {
      for (Tenant* const tenant : tenants_) tenant->fetch_from_device();
    });
    for (Tenant* const tenant : tenants_) tenant->leave_device();
  }
  change();
}

void Context::give_up_device() noexcept {
  auto const scope = enter();
  for (Library& library : libraries_) library.release();
  stream_.reset();
}

}  // namespace doppio::gpu
