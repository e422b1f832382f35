target_sources(
  doppio_core
  PRIVATE body_tables.cpp bond_tables.cpp callbacks.cpp courier.cpp cuda_engine.cpp device_rows.cpp
          device_sampler.cpp domain.cpp exact_sums.cpp host_terms.cpp layout.cpp linked_pairs.cpp
          linked_source.cpp list_storage.cpp make_engine.cpp paced_run.cpp pair_tables.cpp
          particle_mirror.cpp restart.cpp roster.cpp sampling.cpp species_tables.cpp staged_run.cpp
          stages.cpp step_queue.cpp)
target_sources(
  doppio_core
  PRIVATE kernels/bending.cu kernels/body_links.cu kernels/body_work.cu kernels/couplings.cu
          kernels/exchange.cu kernels/measure.cu kernels/rebuild.cu kernels/reorder.cu
          kernels/rows.cu kernels/sampling.cu kernels/step.cu kernels/transport.cu
          kernels/warp_sums.cu kernels/weighing.cu)
target_sources(doppio_core PRIVATE offload/device_terms.cpp offload/kernel.cu)
target_sources(
  doppio_core
  PRIVATE electrostatics/coulomb_kernels.cu electrostatics/device_coulomb.cpp
          electrostatics/device_mesh.cpp electrostatics/fetched_mesh.cpp electrostatics/fft.cpp
          electrostatics/mesh_kernels.cu electrostatics/mesh_offload.cpp)

# The step that is linked with pair expressions at run time. linked_pairs.cpp embeds it.
set(fatbins)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/kernels/linked_step.cu)
foreach(capability 75 90)
  set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/linked_step_${capability}.fatbin)
  add_custom_command(
    OUTPUT ${fatbin}
    COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 -O3 --prec-div=false --prec-sqrt=false
            "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
            "$<$<BOOL:${DOPPIO_WERROR}>:--Werror=all-warnings>"
            -I${CMAKE_CURRENT_SOURCE_DIR}/.. -I${RANDOM123_INCLUDE_DIR}
            -gencode=arch=compute_${capability},code=lto_${capability} -rdc=true -fatbin
            -MD -MF ${fatbin}.d -o ${fatbin} ${source}
    DEPENDS ${source}
    DEPFILE ${fatbin}.d
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND fatbins ${fatbin})
endforeach()
add_custom_target(doppio_linked_step DEPENDS ${fatbins})
add_dependencies(doppio_core doppio_linked_step)
set_source_files_properties(
  linked_pairs.cpp TARGET_DIRECTORY doppio_core
  PROPERTIES OBJECT_DEPENDS "${fatbins}" COMPILE_OPTIONS -Wa,-I${CMAKE_CURRENT_BINARY_DIR})
