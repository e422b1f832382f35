target_sources(
  doppio_core
  PRIVATE assignment.cpp
          bond_groups.cpp
          bond_loop.cpp
          charge_loop.cpp
          cluster_layout.cpp
          cluster_list.cpp
          column_windows.cpp
          pair_groups.cpp
          pair_loop.cpp
          particle_loop.cpp
          simd_loops.cpp)
