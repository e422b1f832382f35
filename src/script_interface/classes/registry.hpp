#pragma once

#include "script_interface/object/registry.hpp"

namespace doppio::script {

/// The tables of all of Doppio's classes.
Registry const& script_classes();

void add_acceleration_classes(Registry& registry);
void add_accumulator_classes(Registry& registry);
void add_accumulator_list_classes(Registry& registry);
void add_analyze_classes(Registry& registry);
void add_bond_classes(Registry& registry);
void add_boundary_classes(Registry& registry);
void add_build_classes(Registry& registry);
void add_callback_classes(Registry& registry);
void add_cell_system_classes(Registry& registry);
void add_checkpoint_classes(Registry& registry);
void add_cluster_classes(Registry& registry);
void add_constraint_classes(Registry& registry);
void add_cuda_init_classes(Registry& registry);
void add_electrostatics_classes(Registry& registry);
void add_galilei_classes(Registry& registry);
void add_gpu_classes(Registry& registry);
void add_h5md_classes(Registry& registry);
void add_hdf5_reader_classes(Registry& registry);
void add_integrate_classes(Registry& registry);
void add_lease_classes(Registry& registry);
void add_lees_edwards_classes(Registry& registry);
void add_observable_classes(Registry& registry);
void add_offload_classes(Registry& registry);
void add_pair_classes(Registry& registry);
void add_parameter_classes(Registry& registry);
void add_particle_classes(Registry& registry);
void add_polymer_classes(Registry& registry);
void add_reaction_classes(Registry& registry);
void add_shape_classes(Registry& registry);
void add_solver_classes(Registry& registry);
void add_sparse_classes(Registry& registry);
void add_system_classes(Registry& registry);
void add_thermostat_classes(Registry& registry);
void add_transport_classes(Registry& registry);

}  // namespace doppio::script
