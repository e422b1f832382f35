doppio_unit_test(simulation SOURCES simulation_test.cpp RANKS 3)
