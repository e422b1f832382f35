#pragma once

#include "engine/pair_matrix.hpp"
#include "state/particles.hpp"

#include <span>
#include <vector>

namespace doppio {

/// The number of particles of each class, the inert one last.
std::vector<double> count_classes(Particles const& particles, PairMatrix const& matrix);

/// Says by class which are *giants*: a few particles of long range, such as colloids in a solvent.
/// They look for their neighbours by themselves, so that the others search only their own range.
std::vector<bool> choose_giants(PairMatrix const& matrix, std::span<double const> counts);

}  // namespace doppio
