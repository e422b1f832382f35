target_sources(doppio_core PRIVATE bonded_rows.cpp bonded_terms.cpp engine.cpp measurement.cpp
                                   pair_matrix.cpp step_plan.cpp)
