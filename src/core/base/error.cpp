#include "base/error.hpp"

#include <exception>
#include <new>

namespace doppio {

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
