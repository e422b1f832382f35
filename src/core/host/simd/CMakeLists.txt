target_sources(
  doppio_core
  PRIVATE bond_groups.cpp
          bond_loop.cpp
          cluster_layout.cpp
          cluster_list.cpp
          column_windows.cpp
          pair_groups.cpp
          pair_loop.cpp
          particle_loop.cpp
          simd_loops.cpp)
