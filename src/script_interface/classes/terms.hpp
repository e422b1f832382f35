#pragma once

#include "engine/measurement.hpp"
#include "script_interface/object/value.hpp"
#include "state/bond_table.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace doppio::script {

/// The terms of an energy or a virial under the keys that scripts use, with their sums. A key is
/// a text, or a list of a text and numbers. Terms of a pair of types that are zero are left out.
class Terms {
 public:
  Terms(Measurement const& measurement, BondTable const& bonds);

  List const& keys() const { return keys_; }
  /// For each key in turn, as many as the measurement is wide.
  std::span<double const> values() const { return values_; }

  /// The place of a key among `keys`; empty if it is not there.
  std::optional<std::size_t> find(Value const& key) const;

 private:
  using Row = std::size_t;

  Row add_key(Value key);
  void add(std::span<double const> term, std::initializer_list<Row> rows);
  void add_pair_terms(Measurement const& measurement, Row total);

  std::size_t width_;
  List keys_;
  std::vector<double> values_;
};

}  // namespace doppio::script
