# Settings with which Open MPI starts any number of ranks on any machine: as root, in a container,
# and on fewer cores than ranks. The PRTE names are those of Open MPI 5.
set(DOPPIO_MPI_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_btl=self,vader
    OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_hwloc_default_binding_policy=none
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)

# add_pytest(NAME FOLDER RANKS [PYTEST_ARGUMENT...])
function(add_pytest name folder ranks)
  if(ranks GREATER 1)
    set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS})
  endif()
  add_test(NAME ${name} COMMAND ${launcher} $<TARGET_FILE:Python::Interpreter> -m pytest -q ${ARGN}
                                "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set(environment ${DOPPIO_MPI_TEST_ENVIRONMENT} "PYTHONPATH=${PROJECT_BINARY_DIR}/python"
                  OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1)
  set_tests_properties(
    ${name} PROPERTIES ENVIRONMENT "${environment}" PROCESSORS ${ranks} TIMEOUT 600)
endfunction()

add_subdirectory(unit)
add_subdirectory(c)
if(DOPPIO_WITH_PYTHON)
  add_subdirectory(python)
  add_pytest(architecture architecture 1)
  add_pytest(programs programs 1)
endif()
