target_sources(
  doppio_core PRIVATE bonded_forces.cpp host_engine.cpp scalar/bond_loop.cpp scalar/pair_loop.cpp
                      scalar/particle_loop.cpp scalar/scalar_loops.cpp)
add_subdirectory(simd)
