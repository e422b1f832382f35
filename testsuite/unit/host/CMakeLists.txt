doppio_unit_test(host SOURCES particle_stages_test.cpp twins.cpp vector_forces_test.cpp)
