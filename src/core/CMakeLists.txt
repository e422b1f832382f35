add_library(doppio_core OBJECT)
target_include_directories(doppio_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(doppio_core SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR} ${FFTW_INCLUDE_DIR}
                                                     ${XXHASH_INCLUDE_DIR})
target_link_libraries(doppio_core PUBLIC doppio_options Boost::mpi Boost::serialization MPI::MPI_CXX
                                         hwy::hwy ${FFTW_LIBRARY} HDF5::HDF5 ${OpenMP_CXX_LIBRARIES})
set_source_files_properties(
  parallel/cores.cpp parallel/team.cpp PROPERTIES COMPILE_FLAGS "${OpenMP_CXX_FLAGS}")

# In the order of the layers: a folder includes only those before it.
add_subdirectory(base)
add_subdirectory(parallel)
add_subdirectory(gpu)
add_subdirectory(sparse)
add_subdirectory(state)
add_subdirectory(decomposition)
add_subdirectory(neighbors)
add_subdirectory(engine)
add_subdirectory(mesh)
add_subdirectory(electrostatics)
add_subdirectory(host)
if(with_cuda)
  add_subdirectory(cuda)
endif()
add_subdirectory(analysis)
add_subdirectory(reactions)
add_subdirectory(io)
add_subdirectory(simulation)
