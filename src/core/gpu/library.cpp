#include "gpu/library.hpp"

#include "base/environment.hpp"
#include "base/error.hpp"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <system_error>
#include <vector>

namespace doppio::gpu {
namespace {

namespace fs = std::filesystem;

constexpr char const* directory_variable = "DOPPIO_CUDA_LIBRARY_DIR";

/// The code stays mapped when the file is closed: these libraries leave exit handlers and
/// thread-local destructors behind.
std::shared_ptr<void> try_open(fs::path const& file, int flags = 0) {
  void* const opened = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE | flags);
  if (opened == nullptr) return nullptr;
  return {opened, dlclose};
}

bool is_present(fs::path const& file) {
  std::error_code unreadable;
  return fs::exists(file, unreadable);
}

fs::path path_of(void* opened) {
  link_map const* map = nullptr;
  dlinfo(opened, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map->l_name;
}

/// The toolkit's folders, then those of NVIDIA's wheels, which pip puts beside Doppio's package.
std::vector<fs::path> installation_folders(std::string_view library) {
  std::vector<fs::path> folders;
  for (char const* const variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (auto const root = environment(variable)) folders.push_back(fs::path(*root) / "lib64");
  }
  folders.emplace_back(DOPPIO_TOOLKIT_LIBRARIES);
  folders.emplace_back("/usr/local/cuda/lib64");

  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&path_of), &own);
  fs::path const wheels = fs::path(own.dli_fname).parent_path().parent_path() / "nvidia";
  folders.push_back(wheels / concat("cu", traits_of(LibraryId::nvrtc).abi) / "lib");
  if (library == "nvrtc") library = "cuda_nvrtc";
  if (library == "nvJitLink") library = "nvjitlink";
  folders.push_back(wheels / library / "lib");
  return folders;
}

}  // namespace

std::shared_ptr<void> Library::open_file() const {
  std::string const file = concat("lib", name(), ".so.", traits_of(id_).abi);
  if (lent_handle_ != nullptr) {
    // A handle means something only to the copy of the library that has made it.
    if (auto opened = try_open(file, RTLD_NOLOAD)) return opened;
    fail(ErrorKind::invalid_value, "the lent ", name(), " handle must come from ", file,
         ", which this process has not loaded");
  }
  auto const refuse = [&](std::string const& reason) {
    return Error(ErrorKind::gpu, concat("CUDA error: cannot load ", file, ": ", reason),
                 FailedCall{std::string(name()), "dlopen", -1});
  };
  auto const open_present = [&](fs::path const& path) {
    if (auto opened = try_open(fs::absolute(path))) return opened;
    throw refuse(dlerror());  // NOLINT(concurrency-mt-unsafe)
  };

  if (auto const folder = environment(directory_variable)) {
    if (is_present(fs::path(*folder) / file)) return open_present(fs::path(*folder) / file);
  }
  if (auto opened = try_open(file)) return opened;
  for (fs::path const& folder : installation_folders(name())) {
    if (is_present(folder / file)) return open_present(folder / file);
  }
  throw refuse(concat("it is not on the loader's path, in the CUDA toolkit or in NVIDIA's wheels; ",
                      "name its folder in ", directory_variable));
}

void Library::load() {
  if (is_loaded()) return;
  file_ = open_file();
  try {
    path_ = path_of(file_.get());
    version_ = traits_of(id_).version(*this);
  } catch (...) {
    file_.reset();
    throw;
  }
  if (id_ == LibraryId::nvrtc) {
    // NVRTC opens this by its name alone, and so finds it outside the loader's path only if it is
    // loaded already.
    try_open(path_.parent_path() / concat("libnvrtc-builtins.so.", version_[0], '.', version_[1]));
  }
}

void Library::release() noexcept {
  own_handle_.reset();
  file_.reset();
}

void* Library::handle(Stream const& stream) {
  load();
  if (lent_handle_ != nullptr) return lent_handle_;
  if (!own_handle_) {
    LibraryTraits const& traits = traits_of(id_);
    std::shared_ptr<void> made(
        traits.create(*this), [this, destroy = traits.destroy](void* own) { destroy(*this, own); });
    traits.bind(*this, made.get(), stream);
    own_handle_ = std::move(made);
  }
  return own_handle_.get();
}

void Library::borrow(void* handle, Stream const& stream) {
  release();
  lent_handle_ = handle;
  try {
    load();
    if (!traits_of(id_).is_bound(*this, handle, stream)) {
      fail(ErrorKind::invalid_value, "the lent ", name(),
           " handle is not bound to the lent stream");
    }
  } catch (...) {
    lent_handle_ = nullptr;
    throw;
  }
}

void Library::check(int status, std::string_view call, std::string_view details) const {
  if (status == 0) return;
  LibraryTraits const& traits = traits_of(id_);
  std::string message = concat("CUDA error: ", call, " failed with status ", status);
  if (traits.status_text != nullptr)
    message += concat(" (", traits.status_text(*this, status), ")");
  if (!details.empty()) message += concat('\n', details);
  throw Error(status == traits.out_of_memory ? ErrorKind::out_of_memory : ErrorKind::gpu, message,
              FailedCall{std::string(name()), std::string(call), status});
}

void* Library::address_of(char const* name) const {
  if (!is_loaded()) fail(ErrorKind::internal, name, " was called before its library was loaded");
  if (void* const address = dlsym(file_.get(), name)) return address;
  throw Error(ErrorKind::gpu, concat("CUDA error: ", path_.string(), " has no function ", name),
              FailedCall{std::string(this->name()), "dlsym", -1});
}

}  // namespace doppio::gpu
