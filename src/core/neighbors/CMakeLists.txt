target_sources(doppio_core PRIVATE cell_grid.cpp kd_tree.cpp)
