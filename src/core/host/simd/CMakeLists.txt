target_sources(doppio_core PRIVATE bond_groups.cpp cluster_layout.cpp cluster_list.cpp
                                   column_windows.cpp pair_groups.cpp)

# Highway has these include themselves, once for each instruction set.
set(for_each_target assignment.cpp bond_loop.cpp charge_loop.cpp pair_loop.cpp particle_loop.cpp
                    simd_loops.cpp)
target_sources(doppio_core PRIVATE ${for_each_target})
set_property(SOURCE ${for_each_target} TARGET_DIRECTORY doppio_core
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
