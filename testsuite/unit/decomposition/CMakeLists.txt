doppio_unit_test(decomposition SOURCES halo_test.cpp migration_test.cpp regions_test.cpp RANKS 2 3 4)
