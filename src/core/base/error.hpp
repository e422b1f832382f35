#pragma once

#include <cstdint>
#include <memory>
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
  gpu,               ///< a call to CUDA or one of its libraries failed
  no_device,         ///< there is no usable driver, no GPU, or none with that id
  unsupported_architecture,
  home_not_found,
  out_of_memory,  ///< on the host or on the device
  file,           ///< a file cannot be read or written, or is not what it should be
  internal,
};

/// A call into another library, and the status that it has returned.
struct FailedCall {
  std::string library;  ///< empty if no call has failed
  std::string call;
  int status = 0;
};

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, std::string const& message, FailedCall const& failed_call = {});

  ErrorKind kind() const noexcept { return kind_; }
  FailedCall const& failed_call() const noexcept { return *failed_call_; }

  /// For the way to another rank.
  std::string pack() const;
  static Error unpack(std::string const& packed);

 private:
  ErrorKind kind_;
  std::shared_ptr<FailedCall const> failed_call_;  ///< shared, so that copying cannot throw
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
