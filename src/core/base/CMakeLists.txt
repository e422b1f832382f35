target_sources(doppio_core PRIVATE aligned_array.cpp bound.cpp error.cpp fault.cpp)
