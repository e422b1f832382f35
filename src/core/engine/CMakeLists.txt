target_sources(doppio_core PRIVATE bonded_rows.cpp bonded_terms.cpp engine.cpp giants.cpp laws.cpp
                                   measurement.cpp pair_lookup.cpp piston.cpp surroundings.cpp
                                   crowding.cpp pair_matrix.cpp root_callbacks.cpp step_plan.cpp)
