target_sources(doppio_core PRIVATE engine.cpp measurement.cpp pair_matrix.cpp step_plan.cpp)
