#include "base/error.hpp"

#include <exception>
#include <iomanip>
#include <new>

namespace doppio {

Error::Error(ErrorKind kind, std::string const& message, FailedCall const& failed_call)
    : std::runtime_error(message),
      kind_(kind),
      failed_call_(std::make_shared<FailedCall>(failed_call)) {}

std::string Error::pack() const {
  auto const& [library, call, status] = failed_call();
  return concat(static_cast<int>(kind_), ' ', status, std::quoted(library), std::quoted(call),
                std::quoted(what()));
}

Error Error::unpack(std::string const& packed) {
  int kind = 0;
  FailedCall failed;
  std::string message;
  std::istringstream(packed) >> kind >> failed.status >> std::quoted(failed.library) >>
      std::quoted(failed.call) >> std::quoted(message);
  return {static_cast<ErrorKind>(kind), message, failed};
}

Error current_error() {
  try {
    throw;
  } catch (Error const& error) {
    return error;
  } catch (std::bad_alloc const&) {
    return {ErrorKind::out_of_memory, "out of memory"};
  } catch (std::exception const& error) {
    return {ErrorKind::internal, error.what()};
  } catch (...) {
    return {ErrorKind::internal, "unknown error"};
  }
}

}  // namespace doppio
