doppio_unit_test(base SOURCES box_test.cpp noise_test.cpp)
