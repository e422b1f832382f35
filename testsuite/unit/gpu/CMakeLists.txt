doppio_unit_test(gpu SOURCES census_test.cpp RANKS 2 4)
