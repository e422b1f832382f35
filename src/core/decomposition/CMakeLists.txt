target_sources(doppio_core PRIVATE bond_partners.cpp domain_grid.cpp ghosts.cpp halo.cpp
                                   migration.cpp)
