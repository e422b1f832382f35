#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace doppio::gpu {

class Library;
class Stream;

enum class LibraryId : std::uint8_t { cufft, cusparse, cublas, cusolver, nvrtc, nvjitlink };
/// Of those that a Context offers. The linker serves the JIT alone.
inline constexpr std::array<std::string_view, 5> library_names{"cufft", "cusparse", "cublas",
                                                               "cusolver", "nvrtc"};

/// Major, minor and patch.
using Version = std::array<int, 3>;

/// All in which the libraries differ. It comes from their headers.
struct LibraryTraits {
  int abi;            ///< the number that ends the file's name
  int out_of_memory;  ///< a status; success is zero in all of them
  Version (*version)(Library const&);
  /// Null if the library has no texts.
  char const* (*status_text)(Library const&, int status) = nullptr;

  // Null if the library has no handle.
  void* (*create)(Library const&) = nullptr;
  void (*destroy)(Library const&, void* handle) = nullptr;
  void (*bind)(Library const&, void* handle, Stream const&) = nullptr;
  bool (*is_bound)(Library const&, void* handle, Stream const&) = nullptr;
};

LibraryTraits const& traits_of(LibraryId id);

/// One of NVIDIA's libraries. It is opened at first use and never linked, so that one build runs on
/// machines with and without CUDA. Whatever involves its handle needs the device to be current.
class Library {
 public:
  explicit Library(LibraryId id) : id_(id) {}
  Library(Library const&) = delete;
  Library& operator=(Library const&) = delete;

  std::string_view name() const {
    return id_ == LibraryId::nvjitlink ? "nvJitLink"
                                       : library_names.at(static_cast<std::size_t>(id_));
  }
  bool is_loaded() const { return file_ != nullptr; }
  bool has_handle() const { return traits_of(id_).create != nullptr; }

  // While it is loaded.
  std::filesystem::path const& path() const { return path_; }
  Version const& version() const { return version_; }

  /// Does nothing if it is loaded, and may be tried again after a failure.
  void load();
  /// Also destroys the handle, unless that is lent.
  void release() noexcept;

  /// Loads the library, and makes the handle, if need be.
  void* handle(Stream const& stream);
  /// Uses the caller's handle from now on. Throws unless it is bound to `stream`.
  void borrow(void* handle, Stream const& stream);

  /// Calls a function of the loaded library, and throws if it fails. See DOPPIO_CALL.
  template <class Function, class... Arguments>
  void call(char const* name, Arguments... arguments) const {
    check(static_cast<int>(function<Function>(name)(arguments...)), name);
  }
  template <class Function> Function* function(char const* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }
  /// `details` are added to the message.
  void check(int status, std::string_view call, std::string_view details = {}) const;

 private:
  void* address_of(char const* name) const;
  std::shared_ptr<void> open_file() const;

  LibraryId id_;
  std::shared_ptr<void> file_;
  std::filesystem::path path_;
  Version version_{};
  void* lent_handle_ = nullptr;
  std::shared_ptr<void> own_handle_;  ///< destroyed by a function of the file, so before it
};

}  // namespace doppio::gpu

// These take the type of a function from its header, and also its real name, which the header may
// hide behind a macro: cublasCreate is cublasCreate_v2.
#define DOPPIO_NAME_OF(name) #name
#define DOPPIO_FUNCTION(library, name) (library).function<decltype(name)>(DOPPIO_NAME_OF(name))
#define DOPPIO_CALL(library, name, ...) \
  (library).call<decltype(name)>(DOPPIO_NAME_OF(name), __VA_ARGS__)
