target_sources(
  doppio_core PRIVATE bond_table.cpp directory.cpp id_index.cpp id_set.cpp pair_table.cpp
                      particles.cpp state.cpp)
