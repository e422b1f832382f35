#pragma once

#include "base/limits.hpp"
#include "script_interface/object/codec.hpp"

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <span>

namespace doppio::script {

/// The particles that a call is about: one id, as a handle gives it, or a list of them.
class ParticleIds {
 public:
  /// Throws unless `ids` is a valid id or a list of such. They need not exist.
  explicit ParticleIds(Value const& ids);

  std::span<ParticleId const> span() const { return {ids_.data(), ids_.size()}; }
  std::size_t size() const { return ids_.size(); }
  bool is_single() const { return single_; }

  /// The shape of a property with `width` components, for these particles.
  Shape shape(int width) const;

  /// `read(id)` for a single id, and a list of those otherwise.
  template <class Read> Value map(Read const& read) const {
    if (single_) return read(ids_.front());
    List values;
    values.reserve(size());
    for (ParticleId const id : ids_) values.push_back(read(id));
    return values;
  }

 private:
  boost::container::small_vector<ParticleId, 1> ids_;
  bool single_ = true;
};

template <> struct Codec<ParticleIds> {
  static void declare(Field& /*field*/) {}
  static ParticleIds decode(Value const& value) { return ParticleIds(value); }
};

}  // namespace doppio::script
