target_sources(
  doppio_core PRIVATE body_stages.cpp bonded_forces.cpp giant_pairs.cpp host_engine.cpp links.cpp
                      pair_forces.cpp single_pairs.cpp
                      species_transport.cpp team_engine.cpp scalar/bond_loop.cpp scalar/pair_loop.cpp
                      scalar/particle_loop.cpp scalar/scalar_loops.cpp scalar/charge_loop.cpp
                      coulomb_forces.cpp slab_series.cpp)
add_subdirectory(simd)
