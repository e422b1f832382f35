#pragma once

#include "script_interface/object/registry.hpp"

#include <boost/mpi/communicator.hpp>

namespace doppio::script {

/// The life of a rank other than 0: it replays the calls of the RootDispatcher of `ranks` on its
/// own copies of the objects, until that stops.
void serve(Registry const& registry, boost::mpi::communicator const& ranks);

}  // namespace doppio::script
