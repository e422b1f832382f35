#pragma once

// The registry of shapes. Each has `operator()(point)`, and describes itself as a potential does.

#include "physics/shapes/ellipsoid.hpp"
#include "physics/shapes/frustum.hpp"
#include "physics/shapes/pores.hpp"
#include "physics/shapes/rhomboid.hpp"
#include "physics/shapes/round.hpp"

#include <variant>

namespace doppio {

template <template <class...> class List>
using Shapes = List<Wall, Sphere, Cylinder, SpheroCylinder, Ellipsoid, Rhomboid, Torus, SimplePore,
                    Slitpore, HollowConicalFrustum>;

using AnalyticShape = Shapes<std::variant>;

}  // namespace doppio
