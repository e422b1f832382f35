doppio_unit_test(state SOURCES directory_test.cpp id_set_test.cpp particles_test.cpp)
