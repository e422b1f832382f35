#pragma once

#include "script_interface/classes/particle_ids.hpp"
#include "script_interface/object/field.hpp"
#include "simulation/particle_editor.hpp"
#include "simulation/particle_reader.hpp"

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <vector>

namespace doppio::script {

Range range_of(ColumnInfo const& info);

/// An optional field for each writable column.
std::vector<Field> column_fields();
/// The place of a writable column among them.
std::size_t column_field_index(ColumnId column);

/// The values that a call gives for the `column_fields`, in the form that the core takes.
class ColumnArguments {
 public:
  /// Checks types and shapes. `values` must outlive this.
  ColumnArguments(ParticleIds const& ids, std::span<Value const> values);
  ColumnArguments(ColumnArguments const&) = delete;
  ColumnArguments& operator=(ColumnArguments const&) = delete;
  ~ColumnArguments() = default;

  std::span<ColumnValues const> columns() const { return {columns_.data(), columns_.size()}; }
  /// Zero if no type is given.
  int highest_type() const { return highest_type_; }

 private:
  void add(ColumnId column, ParticleIds const& ids, Value const& value);

  template <class T> using Few = boost::container::small_vector<T, 4>;

  Few<ColumnValues> columns_;
  Few<Array> reals_;
  Few<std::vector<std::int32_t>> integers_;
  int highest_type_ = 0;
};

/// These are collective, and return nothing of use on ranks other than the root.
Value read_column(ParticleReader const& reader, ColumnId column, ParticleIds const& ids);
Value read_folded_positions(ParticleReader const& reader, ParticleIds const& ids);
Value read_owners(ParticleReader const& reader, ParticleIds const& ids);

}  // namespace doppio::script
