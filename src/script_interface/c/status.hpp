#pragma once

#include "base/error.hpp"

#include <doppio.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace doppio::c {

/// A mistake that only a C program can make, and which therefore has no ErrorKind.
class Misuse : public std::runtime_error {
 public:
  Misuse(doppio_status status, std::string const& message)
      : std::runtime_error(message), status_(status) {}

  doppio_status status() const noexcept { return status_; }

 private:
  doppio_status status_;
};

template <class T> T* non_null(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw Misuse(DOPPIO_NULL_POINTER, concat(name, " is null"));
  return pointer;
}

/// The status of the exception that is being handled. Its text becomes the thread's last error.
doppio_status report_current_exception() noexcept;

/// The body of an exported function, from which no exception may escape.
template <class Body> doppio_status guarded(Body const& body) noexcept {
  try {
    body();
    return DOPPIO_SUCCESS;
  } catch (...) {
    return report_current_exception();
  }
}

}  // namespace doppio::c
