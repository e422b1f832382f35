#include "script_interface/c/status.hpp"

#include <array>
#include <utility>

namespace doppio::c {
namespace {

// A plain buffer needs no memory when memory has run out, and still works in an exit handler.
thread_local std::array<char, 4096> last_error{};

doppio_status report(doppio_status status, std::string_view message) noexcept {
  last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
  return status;
}

doppio_status status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid_value:
    case ErrorKind::invalid_argument:
    case ErrorKind::invalid_index:
      return DOPPIO_INVALID_ARGUMENT;
    case ErrorKind::wrong_class:
      return DOPPIO_INVALID_TYPE;
    case ErrorKind::invalid_state:
      return DOPPIO_INVALID_STATE;
    case ErrorKind::no_device:
      return DOPPIO_NO_DEVICE;
    case ErrorKind::unsupported_architecture:
      return DOPPIO_UNSUPPORTED_ARCHITECTURE;
    case ErrorKind::home_not_found:
      return DOPPIO_HOME_NOT_FOUND;
    case ErrorKind::out_of_memory:
      return DOPPIO_OUT_OF_MEMORY;
    case ErrorKind::internal:
      return DOPPIO_UNKNOWN_ERROR;
    default:
      return DOPPIO_EXCEPTION;
  }
}

}  // namespace

doppio_status report_current_exception() noexcept {
  try {
    throw;
  } catch (Misuse const& misuse) {
    return report(misuse.status(), misuse.what());
  } catch (Error const& error) {
    return report(status_of(error.kind()), error.what());
  } catch (std::bad_alloc const&) {
    return report(DOPPIO_OUT_OF_MEMORY, "out of memory");
  } catch (std::exception const& error) {
    return report(DOPPIO_UNKNOWN_ERROR, error.what());
  } catch (...) {
    return report(DOPPIO_UNKNOWN_ERROR, "unknown error");
  }
}

}  // namespace doppio::c

char const* doppio_last_error() { return doppio::c::last_error.data(); }

char const* doppio_status_name(doppio_status status) {
  static constexpr std::array names{"DOPPIO_SUCCESS",          "DOPPIO_NULL_POINTER",
                                    "DOPPIO_INVALID_HANDLE",   "DOPPIO_INVALID_TYPE",
                                    "DOPPIO_INVALID_ARGUMENT", "DOPPIO_INVALID_STATE",
                                    "DOPPIO_NO_DEVICE",        "DOPPIO_UNSUPPORTED_ARCHITECTURE",
                                    "DOPPIO_HOME_NOT_FOUND",   "DOPPIO_OUT_OF_MEMORY",
                                    "DOPPIO_EXCEPTION",        "DOPPIO_UNKNOWN_ERROR"};
  return status >= 0 && std::cmp_less(status, names.size()) ? names[status] : "";
}
