doppio_unit_test(script_interface SOURCES dispatcher_test.cpp launcher_test.cpp object_test.cpp
                 RANKS 3)

add_test(NAME unit.script_interface.abort
         COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:test_script_interface>
                 --mpi --gtest_also_run_disabled_tests --gtest_filter=*AbortRatherThanHang)
set_tests_properties(
  unit.script_interface.abort PROPERTIES ENVIRONMENT "${DOPPIO_MPI_TEST_ENVIRONMENT}" TIMEOUT 60
                                         PASS_REGULAR_EXPRESSION "rank 0 cannot go on: deserted")
