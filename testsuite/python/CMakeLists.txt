# Each folder of tests runs on 1 to 4 ranks. The cases that need a GPU form one test of their own.

set(environment
    ${DOPPIO_MPI_TEST_ENVIRONMENT}
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python"
    OPENBLAS_NUM_THREADS=1)

function(add_pytest name folder ranks selection)
  if(ranks GREATER 1)
    set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
  endif()
  add_test(NAME ${name}
           COMMAND ${launcher} $<TARGET_FILE:Python::Interpreter> -m pytest -q -m "${selection}"
                   "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_tests_properties(
    ${name} PROPERTIES ENVIRONMENT "${environment}" PROCESSORS ${ranks} TIMEOUT 600)
endfunction()

file(GLOB test_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  add_pytest(python.${folder}.1_rank ${folder} 1 "not gpu")
  foreach(ranks 2 3 4)
    add_pytest(python.${folder}.${ranks}_ranks ${folder} ${ranks} "not gpu and not one_rank")
  endforeach()
endforeach()

add_pytest(python.gpu . 1 gpu)
set_tests_properties(python.gpu PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "no usable GPU")
