#include "script_interface/classes/particle_ids.hpp"

#include "base/error.hpp"
#include "script_interface/classes/core_types.hpp"

#include <cstdint>

namespace doppio::script {

ParticleIds::ParticleIds(Value const& ids) {
  auto const* one = ids.as_if<std::int64_t>();
  if (one != nullptr && id_range.contains(static_cast<double>(*one))) {
    ids_.push_back(static_cast<ParticleId>(*one));
    return;
  }
  Array const array = to_array(ids, Dtype::integer, "id");
  if (array.shape().size() > 1) {
    fail(ErrorKind::invalid_argument, "ids cannot have the shape ", to_text(array.shape()));
  }
  id_range.check(array, "a particle id");
  auto const numbers = array.elements<std::int64_t>();
  ids_.assign(numbers.begin(), numbers.end());
  single_ = array.shape().empty();
}

Shape ParticleIds::shape(int width) const {
  Shape shape;
  if (!single_) shape.push_back(size());
  if (width > 1) shape.push_back(static_cast<std::size_t>(width));
  return shape;
}

}  // namespace doppio::script
