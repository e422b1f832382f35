# For `except +translate`: raises the C++ exception that is being handled as Python's.
cdef void translate() noexcept
