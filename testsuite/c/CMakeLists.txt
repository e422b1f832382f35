# The C interface, as a program sees it: through doppio.h and libdoppio.

find_package(GTest REQUIRED)

# add_strict_c_program(NAME SOURCE)
function(add_strict_c_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE doppio::doppio m)
  target_compile_options(${name} PRIVATE -pedantic-errors -Wall -Wextra -Wconversion -Wshadow
                                         -Wstrict-prototypes $<$<BOOL:${DOPPIO_WERROR}>:-Werror>)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
endfunction()

# add_c_test(NAME COMMAND...)
function(add_c_test name)
  add_test(NAME c.${name} COMMAND ${ARGN})
  set_tests_properties(c.${name} PROPERTIES ENVIRONMENT "${DOPPIO_MPI_TEST_ENVIRONMENT}"
                                            TIMEOUT 300 SKIP_RETURN_CODE 77)
endfunction()

set(sample ${PROJECT_SOURCE_DIR}/doc/samples/c)
add_strict_c_program(polymer_melt ${sample}/polymer_melt.c)
add_strict_c_program(test_c_process process_test.c)

add_executable(test_c gpu_test.cpp main.cpp objects_test.cpp own_physics_test.cpp sparse_test.cpp statuses_test.cpp)
target_link_libraries(test_c PRIVATE doppio::doppio GTest::gmock)
compile_folders_in_batches(test_c)

foreach(ranks 1 2 4)
  set(suffix 1_rank)
  if(ranks GREATER 1)
    set(suffix ${ranks}_ranks)
    set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
    add_c_test(sample.${suffix} ${CMAKE_CURRENT_SOURCE_DIR}/check_melt.sh ${launcher}
               $<TARGET_FILE:polymer_melt>)
  endif()
  add_c_test(interface.${suffix} ${launcher} $<TARGET_FILE:test_c> --gtest_filter=-OnGpu.*)
  add_c_test(gpu.${suffix} ${launcher} $<TARGET_FILE:test_c> --gtest_filter=OnGpu.*)
  set_tests_properties(c.gpu.${suffix} PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
  foreach(case without_own_mpi with_own_mpi in_two_groups unfinalized unfinalized_with_own_mpi)
    add_c_test(${case}.${suffix} ${launcher} $<TARGET_FILE:test_c_process> ${case} ${ranks})
  endforeach()
endforeach()

add_executable(test_c_leaks leaks_test.cpp main.cpp)
target_link_libraries(test_c_leaks PRIVATE doppio::doppio GTest::gtest)
add_c_test(leaks $<TARGET_FILE:test_c_leaks>)

add_executable(test_c_rank_failure rank_failure_test.cpp)
target_link_libraries(test_c_rank_failure PRIVATE doppio::doppio GTest::gtest)
set(failing_engines one_thread threads gpu)
set(failing_ranks 3 2 3) # a third rank neither fails nor runs the script
foreach(phase edit first_forces step step_with_new_lists energy checkpoint trajectory)
  foreach(engine ranks IN ZIP_LISTS failing_engines failing_ranks)
    add_c_test(rank_failure.${phase}.${engine} ${CMAKE_CURRENT_SOURCE_DIR}/check_rank_failure.sh
               ${phase} ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
               $<TARGET_FILE:test_c_rank_failure> ${engine})
  endforeach()
  set_tests_properties(c.rank_failure.${phase}.gpu PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
endforeach()

# This is also the sample's run on one rank.
add_c_test(package ${CMAKE_CURRENT_SOURCE_DIR}/check_package.sh ${CMAKE_COMMAND}
           ${PROJECT_BINARY_DIR} ${sample})
