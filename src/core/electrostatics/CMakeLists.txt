target_sources(doppio_core PRIVATE census.cpp checks.cpp error_estimate.cpp ewald.cpp
                                   fast_pair_force.cpp host_mesh.cpp tuning.cpp)
