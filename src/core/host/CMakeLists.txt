target_sources(
  doppio_core PRIVATE body_stages.cpp bonded_forces.cpp coulomb_forces.cpp giant_pairs.cpp
                      host_engine.cpp links.cpp pair_forces.cpp reductions.cpp single_pairs.cpp
                      slab_series.cpp species_transport.cpp subset.cpp team_engine.cpp)
target_sources(
  doppio_core PRIVATE scalar/bond_loop.cpp scalar/charge_loop.cpp scalar/pair_loop.cpp
                      scalar/particle_loop.cpp scalar/scalar_loops.cpp)
add_subdirectory(simd)
