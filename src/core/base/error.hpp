#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

namespace doppio {

/// What went wrong. A value and not a class hierarchy, so that an error can travel between ranks
/// and through a C interface.
enum class ErrorKind : std::uint8_t {
  invalid_value,     ///< a value is out of range
  invalid_argument,  ///< an argument is missing, unknown or of the wrong type
  wrong_class,       ///< an object is not of the class that is needed
  invalid_state,     ///< the request does not fit the state of the system
  invalid_index,     ///< a list names a member that does not exist
  simulation,        ///< found while evaluating forces or integrating
  gpu,               ///< there is no usable GPU, or a CUDA call failed
  out_of_memory,
  internal,
};

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, std::string const& message) : std::runtime_error(message), kind_(kind) {}

  ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

/// Joins whatever can be printed into one text.
template <class... Parts> std::string concat(Parts const&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class... Parts> [[noreturn]] void fail(ErrorKind kind, Parts const&... parts) {
  throw Error(kind, concat(parts...));
}

/// The exception that is being handled, whatever its type, as an Error.
Error current_error();

}  // namespace doppio
