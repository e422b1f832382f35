target_sources(doppio_core PRIVATE minimum_distance.cpp)
