doppio_unit_test(engine SOURCES bonded_offload_test.cpp bonded_rows_test.cpp RANKS 3)
