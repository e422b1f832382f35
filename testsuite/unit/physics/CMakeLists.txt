doppio_unit_test(physics SOURCES potentials_test.cpp)
