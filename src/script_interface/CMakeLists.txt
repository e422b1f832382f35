add_library(
  doppio_script_interface OBJECT
  # Values, tables and the registry. They know nothing of simulations.
  object/array.cpp
  object/field.cpp
  object/registry.cpp
  object/spelling.cpp
  object/value.cpp
  object/warnings.cpp
  # Carries calls to the ranks.
  dispatch/callback_hook.cpp
  dispatch/channel.cpp
  dispatch/dispatcher.cpp
  dispatch/launcher.cpp
  dispatch/message.cpp
  dispatch/process.cpp
  dispatch/root_dispatcher.cpp
  dispatch/server.cpp
  # Turns objects into values, and values into files.
  checkpoint/checkpoint_file.cpp
  checkpoint/description.cpp
  checkpoint/value_tree.cpp
  # What scripts see of the core.
  classes/acceleration.cpp
  classes/accumulator_list.cpp
  classes/accumulators.cpp
  classes/analyze.cpp
  classes/analyze_modes.cpp
  classes/analyze_structure.cpp
  classes/bond_registry.cpp
  classes/bonded_interactions.cpp
  classes/boundaries.cpp
  classes/build.cpp
  classes/callbacks.cpp
  classes/cell_system.cpp
  classes/checkpoints.cpp
  classes/clusters.cpp
  classes/constraints.cpp
  classes/cuda_init.cpp
  classes/electrostatics.cpp
  classes/galilei.cpp
  classes/gpu_context.cpp
  classes/h5md.cpp
  classes/hdf5_reader.cpp
  classes/integrate.cpp
  classes/lease.cpp
  classes/lees_edwards.cpp
  classes/live_objects.cpp
  classes/observables.cpp
  classes/offload.cpp
  classes/pair_interactions.cpp
  classes/particle_columns.cpp
  classes/particle_data.cpp
  classes/particle_ids.cpp
  classes/particle_list.cpp
  classes/particle_state.cpp
  classes/polymer.cpp
  classes/properties.cpp
  classes/reaction_methods.cpp
  classes/registry.cpp
  classes/shapes.cpp
  classes/solvers.cpp
  classes/sparse.cpp
  classes/system.cpp
  classes/system_state.cpp
  classes/terms.cpp
  classes/thermostat.cpp
  classes/topology.cpp
  classes/trajectory_frame.cpp
  classes/transport.cpp
  classes/trials.cpp)
target_include_directories(doppio_script_interface PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(doppio_script_interface PUBLIC doppio_core)

set_property(
  SOURCE checkpoint/checkpoint_file.cpp classes/build.cpp classes/gpu_context.cpp classes/h5md.cpp
  PROPERTY COMPILE_DEFINITIONS DOPPIO_VERSION="${PROJECT_VERSION}" DOPPIO_BUILD_TYPE="$<CONFIG>"
           DOPPIO_BUILD_HAS_CUDA=$<BOOL:${CMAKE_CUDA_COMPILER_LOADED}>)
