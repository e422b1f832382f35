target_sources(doppio_core PRIVATE cell_grid.cpp column_grid.cpp column_order.cpp kd_tree.cpp point_cells.cpp)
