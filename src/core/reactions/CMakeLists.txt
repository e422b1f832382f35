target_sources(doppio_core PRIVATE long_range.cpp mesh_energy.cpp monte_carlo.cpp trial_energy.cpp
                                   trial_world.cpp)
