#include "gpu/library.hpp"
#include "gpu/stream.hpp"

#include <cublas_v2.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nvJitLink.h>
#include <nvrtc.h>

namespace doppio::gpu {
namespace {

/// `ask(property, &number)` calls the library's GetProperty.
template <class Ask> Version version_from(Ask ask) {
  Version version{};
  ask(MAJOR_VERSION, version.data());
  ask(MINOR_VERSION, &version[1]);
  ask(PATCH_LEVEL, &version[2]);
  return version;
}

#define DOPPIO_VERSION_FROM(get_property)                                                      \
  [](Library const& library) {                                                                 \
    return version_from([&](auto... asked) { DOPPIO_CALL(library, get_property, asked...); }); \
  }

#define DOPPIO_STATUS_TEXT(get_text, Status)                                \
  [](Library const& library, int status) {                                  \
    return DOPPIO_FUNCTION(library, get_text)(static_cast<Status>(status)); \
  }

// The three libraries with a handle name its type and functions alike.
#define DOPPIO_HANDLE_FUNCTIONS(prefix)                                                     \
  .create = [](Library const& library) -> void* {                                           \
    prefix##Handle_t handle = nullptr;                                                      \
    DOPPIO_CALL(library, prefix##Create, &handle);                                          \
    return handle;                                                                          \
  },                                                                                        \
  .destroy =                                                                                \
      [](Library const& library, void* handle) {                                            \
        DOPPIO_FUNCTION(library, prefix##Destroy)(static_cast<prefix##Handle_t>(handle));   \
      },                                                                                    \
  .bind =                                                                                   \
      [](Library const& library, void* handle, Stream const& stream) {                      \
        DOPPIO_CALL(library, prefix##SetStream, static_cast<prefix##Handle_t>(handle),      \
                    stream.handle());                                                       \
      },                                                                                    \
  .is_bound = [](Library const& library, void* handle, Stream const& stream) {              \
    cudaStream_t bound = nullptr;                                                           \
    DOPPIO_CALL(library, prefix##GetStream, static_cast<prefix##Handle_t>(handle), &bound); \
    return is_same_stream(bound, stream.handle());                                          \
  }

/// The legacy default stream has two addresses.
bool is_same_stream(cudaStream_t a, cudaStream_t b) {
  return (a == nullptr ? cudaStreamLegacy : a) == (b == nullptr ? cudaStreamLegacy : b);
}

Version nvrtc_version(Library const& library) {
  Version version{};
  DOPPIO_CALL(library, nvrtcVersion, version.data(), &version[1]);
  return version;
}

Version linker_version(Library const& library) {
  unsigned major = 0;
  unsigned minor = 0;
  DOPPIO_CALL(library, nvJitLinkVersion, &major, &minor);
  return {static_cast<int>(major), static_cast<int>(minor), 0};
}

/// In the order of LibraryId.
constexpr std::array<LibraryTraits, library_names.size() + 1> table{{
    {.abi = CUFFT_VER_MAJOR,
     .out_of_memory = CUFFT_ALLOC_FAILED,
     .version = DOPPIO_VERSION_FROM(cufftGetProperty)},
    {.abi = CUSPARSE_VER_MAJOR,
     .out_of_memory = CUSPARSE_STATUS_ALLOC_FAILED,
     .version = DOPPIO_VERSION_FROM(cusparseGetProperty),
     .status_text = DOPPIO_STATUS_TEXT(cusparseGetErrorName, cusparseStatus_t),
     DOPPIO_HANDLE_FUNCTIONS(cusparse)},
    {.abi = CUBLAS_VER_MAJOR,
     .out_of_memory = CUBLAS_STATUS_ALLOC_FAILED,
     .version = DOPPIO_VERSION_FROM(cublasGetProperty),
     .status_text = DOPPIO_STATUS_TEXT(cublasGetStatusName, cublasStatus_t),
     DOPPIO_HANDLE_FUNCTIONS(cublas)},
    {.abi = CUSOLVER_VER_MAJOR,
     .out_of_memory = CUSOLVER_STATUS_ALLOC_FAILED,
     .version = DOPPIO_VERSION_FROM(cusolverGetProperty),
     DOPPIO_HANDLE_FUNCTIONS(cusolverDn)},
    {.abi = CUDART_VERSION / 1000,
     .out_of_memory = NVRTC_ERROR_OUT_OF_MEMORY,
     .version = nvrtc_version,
     .status_text = DOPPIO_STATUS_TEXT(nvrtcGetErrorString, nvrtcResult)},
    {.abi = CUDART_VERSION / 1000, .out_of_memory = -1, .version = linker_version},
}};

}  // namespace

LibraryTraits const& traits_of(LibraryId id) { return table.at(static_cast<std::size_t>(id)); }

}  // namespace doppio::gpu
