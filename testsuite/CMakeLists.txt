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

add_subdirectory(unit)
add_subdirectory(python)

add_test(NAME architecture
         COMMAND Python::Interpreter -m pytest "${CMAKE_CURRENT_SOURCE_DIR}/architecture")
