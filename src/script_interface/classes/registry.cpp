#include "script_interface/classes/registry.hpp"

namespace doppio::script {

Registry const& script_classes() {
  // Never destroyed: a thread may still be calling when the process exits.
  static Registry const& registry = *[] {
    auto* const all = new Registry;
    // A checkpoint restores the parts of a System in this order.
    for (auto const add : {add_cell_system_classes,
                           add_bond_classes,
                           add_pair_classes,
                           add_thermostat_classes,
                           add_integrate_classes,
                           add_galilei_classes,
                           add_lees_edwards_classes,
                           add_constraint_classes,
                           add_boundary_classes,
                           add_parameter_classes,
                           add_transport_classes,
                           add_callback_classes,
                           add_particle_classes,
                           add_electrostatics_classes,
                           add_acceleration_classes,
                           add_accumulator_classes,
                           add_accumulator_list_classes,
                           add_analyze_classes,
                           add_cluster_classes,
                           add_observable_classes,
                           add_polymer_classes,
                           add_reaction_classes,
                           add_build_classes,
                           add_checkpoint_classes,
                           add_cuda_init_classes,
                           add_gpu_classes,
                           add_h5md_classes,
                           add_hdf5_reader_classes,
                           add_lease_classes,
                           add_offload_classes,
                           add_shape_classes,
                           add_solver_classes,
                           add_sparse_classes,
                           add_system_classes}) {
      add(*all);
    }
    return all;
  }();
  return registry;
}

}  // namespace doppio::script
