target_sources(doppio_core PRIVATE balance.cpp bond_partners.cpp domain_grid.cpp ghosts.cpp halo.cpp
                                   migration.cpp regions.cpp)
