doppio_unit_test(parallel SOURCES communicator_test.cpp team_test.cpp RANKS 2 3)
