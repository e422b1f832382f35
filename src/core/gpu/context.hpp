#pragma once

// This header needs none of CUDA's.

#include "gpu/census.hpp"
#include "gpu/jit.hpp"
#include "gpu/library.hpp"
#include "gpu/runtime.hpp"
#include "parallel/communicator.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace doppio::gpu {

enum class MathMode : std::uint8_t {
  automatic,  ///< double on the host, mixed on the device
  fp64,
  mixed,
};

/// Keeps something on the device of a Context, which calls these with the device current before it
/// closes or changes. Neither communicates.
class Tenant {
 public:
  virtual ~Tenant() = default;

  /// Copies to the host what only the device has.
  virtual void fetch_from_device() = 0;
  /// Frees all that it has there. Called once every tenant on every rank has fetched.
  virtual void leave_device() noexcept = 0;
};

/// Addresses of objects that stay the caller's, and outlive the Context.
struct Loan {
  std::optional<std::uintptr_t> stream, cublas, cusolver;
};

/// One rank's GPU, the stream on which all work is ordered, the libraries, and the settings of all
/// these. It touches no GPU until `acquire`.
///
/// All ranks return from a collective method, or all throw, and then the earlier settings hold.
/// One thread at a time may use a Context and its tenants; only `detach` is safe at any time.
class Context {
 public:
  /// Gives the id that this rank uses where none is chosen, if there is a rule beside the usual.
  using DefaultDevice = std::function<std::optional<int>()>;

  explicit Context(Communicator ranks, DefaultDevice default_device = {});
  Context(Context const&) = delete;
  Context& operator=(Context const&) = delete;
  ~Context();

  // Any rank, at any time.
  bool is_closed() const { return closed_; }
  void require_open() const;
  bool holds_device() const { return stream_ != nullptr; }
  std::optional<int> chosen_device() const { return chosen_; }
  /// Makes the device current while the result lives, if one is held.
  DeviceScope enter() const noexcept;

  void attach(Tenant& tenant);
  /// Has the tenant leave the device, without fetching.
  void detach(Tenant& tenant) noexcept;

  Library& library(LibraryId id);
  std::filesystem::path jit_cache_directory() const;
  int jit_threads() const { return jit_threads_.value_or(usable_cores()); }
  /// Compiles through the cache. It needs no GPU.
  Compilation compile(std::span<Program const> programs);

  // While it holds a device. The references last until the tenants are told to leave.
  Device const& device() const;
  Stream const& stream() const;
  /// What the choice of algorithms and launch shapes goes by: the device's unless it has been set.
  int compute_capability_target() const { return target_ ? *target_ : device().capability; }
  /// Of a library that has one, bound to the stream.
  void* handle(LibraryId id);

  // Replicated.
  MathMode math_mode() const { return math_mode_; }
  void set_math_mode(MathMode math_mode) { math_mode_ = math_mode; }
  std::optional<int> chosen_target() const { return target_; }
  /// Empty stands for one per core.
  void set_jit_threads(std::optional<int> threads);

  // Collective.
  /// What the ranks see, and which device each holds or would take.
  Census census() const;
  /// The device that this rank holds or would take. Throws unless every rank has a usable one.
  Device find_device() const;
  /// Takes the device, unless it is held already.
  void acquire();
  /// Each rank gives its own id, or all give none, for the default. If a device is held, the
  /// Context moves.
  void choose_device(std::optional<int> id);
  /// Throws if `open` would refuse the loan whatever the device.
  void check(Loan const& loan) const;
  /// For a new Context: takes `device` or that of the lent stream, if either is given. A stream can
  /// be lent on one rank only.
  void open(std::optional<int> device, Loan const& loan);
  void set_compute_capability_target(std::optional<int> capability);
  /// Empty stands for the default. A folder that is named is made and checked at once.
  void set_jit_cache_directory(std::optional<std::filesystem::path> const& directory);
  /// Throws unless a kernel runs on the device of every rank.
  void check_device() const;
  /// Frees all that it owns. The tenants keep their state, on the host.
  void close();

 private:
  std::optional<int> unless_default(std::optional<int> id) const;
  Device find_device(std::optional<int> id) const;
  void borrow(std::uintptr_t lent_stream, Loan const& loan);
  void move_to(Device const& device, std::optional<std::uintptr_t> lent_stream = {});
  /// Calls `change` when all tenants have left the device with their state saved.
  void vacate(std::function<void()> const& change);
  void give_up_device() noexcept;

  Communicator ranks_;
  DefaultDevice default_device_;
  bool closed_ = false;
  MathMode math_mode_ = MathMode::automatic;
  std::optional<int> chosen_, target_, jit_threads_;
  std::optional<std::filesystem::path> jit_cache_directory_;

  Device device_;
  std::shared_ptr<Stream const> stream_;
  bool stream_is_lent_ = false;
  std::array<Library, library_names.size()> libraries_;

  std::mutex tenancy_;  ///< a garbage collector may destroy a tenant on any thread
  std::vector<Tenant*> tenants_;
};

}  // namespace doppio::gpu
