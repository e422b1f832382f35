#pragma once

#include "electrostatics/mesh_solver.hpp"
#include "engine/placement.hpp"
#include "gpu/context.hpp"
#include "state/state.hpp"

#include <memory>

namespace doppio::cuda {

/// The mesh on the device, for an engine on the host. This header needs none of CUDA's.
std::unique_ptr<MeshSolver> make_mesh_offload(State const& state, Communicator const& ranks,
                                              gpu::Context& context, Precision precision,
                                              Placement const& placement);

}  // namespace doppio::cuda
