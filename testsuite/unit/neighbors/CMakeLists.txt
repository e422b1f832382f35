doppio_unit_test(neighbors SOURCES searches_test.cpp)
