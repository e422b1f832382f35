#include "script_interface/classes/particle_columns.hpp"

#include "base/error.hpp"
#include "script_interface/classes/core_types.hpp"
#include "state/columns.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace doppio::script {
namespace {

bool is_writable(ColumnInfo const& info) { return info.access == Access::writable; }

Dtype dtype_for(Element element) {
  if (element == Element::real) return Dtype::real;
  return element == Element::flag ? Dtype::boolean : Dtype::integer;
}

void check_shape(ColumnInfo const& info, ParticleIds const& ids, Shape const& shape) {
  Shape const one = info.width == 1 ? Shape{} : Shape{static_cast<std::size_t>(info.width)};
  Shape const each = ids.shape(info.width);
  if (shape == one || shape == each) return;
  fail(ErrorKind::invalid_argument, info.name, " must have the shape ", to_text(one),
       ids.is_single() ? "" : " or " + to_text(each), ", not ", to_text(shape));
}

/// As `to_array`, but a single number stays where it is.
Array viewed_as(Dtype dtype, Value const& value, std::string_view name) {
  if (auto const* const real = value.as_if<double>(); real != nullptr && dtype == Dtype::real)
    return Array::borrow(dtype, {}, real);
  if (auto const* const whole = value.as_if<std::int64_t>();
      whole != nullptr && dtype == Dtype::integer)
    return Array::borrow(dtype, {}, whole);
  return to_array(value, dtype, name);
}

/// The core has 32-bit integers, with which a script's arithmetic would soon overflow.
template <class Read>
Value read_integers(ParticleIds const& ids, int width, Element element, Read const& read) {
  std::vector<std::int32_t> rows(ids.size() * width);
  read(std::span(rows));
  Shape const shape = ids.shape(width);
  return unwrap_scalar(element == Element::flag ? Array::copy_of<bool>(rows, shape)
                                                : Array::copy_of<std::int64_t>(rows, shape));
}

}  // namespace

Range range_of(ColumnInfo const& info) {
  Range range = to_range(info.bound);
  range.highest = info.highest;
  if (info.element != Element::real) {
    using Limits = std::numeric_limits<std::int32_t>;
    range.lowest = std::max<double>(range.lowest, Limits::lowest());
    range.highest = std::min<double>(range.highest, Limits::max());
  }
  return range;
}

std::vector<Field> column_fields() {
  std::vector<Field> fields;
  for (ColumnInfo const& info : column_table) {
    if (is_writable(info)) fields.push_back({info.name, info.help, range_of(info), Value()});
  }
  return fields;
}

std::size_t column_field_index(ColumnId column) {
  return std::ranges::count_if(std::span(column_table).first(column), is_writable);
}

ColumnArguments::ColumnArguments(ParticleIds const& ids, std::span<Value const> values) {
  auto value = values.begin();
  for (ColumnId column = 0; value != values.end(); ++column) {
    if (!is_writable(column_table[column])) continue;
    if (!value->is_none()) add(column, ids, *value);
    ++value;
  }
}

void ColumnArguments::add(ColumnId column, ParticleIds const& ids, Value const& value) {
  ColumnInfo const& info = column_table[column];
  Array array = viewed_as(dtype_for(info.element), value, info.name);
  check_shape(info, ids, array.shape());
  range_of(info).check(array, info.name);
  if (info.element == Element::real) {
    columns_.push_back({column, reals_.emplace_back(std::move(array)).elements<double>()});
    return;
  }
  auto const& rows = integers_.emplace_back(array.visit(
      [](auto numbers) { return std::vector<std::int32_t>(numbers.begin(), numbers.end()); }));
  columns_.push_back({column, std::span(rows)});
  if (column == column::type.id && !rows.empty()) highest_type_ = std::ranges::max(rows);
}

Value read_column(ParticleReader const& reader, ColumnId column, ParticleIds const& ids) {
  ColumnInfo const& info = column_table[column];
  if (info.element != Element::real) {
    return read_integers(ids, info.width, info.element, [&](std::span<std::int32_t> rows) {
      reader.read(Column<std::int32_t>{column}, ids.span(), rows);
    });
  }
  Array rows(Dtype::real, ids.shape(info.width));
  reader.read(Column<double>{column}, ids.span(), rows.writable<double>());
  return unwrap_scalar(std::move(rows));
}

Value read_folded_positions(ParticleReader const& reader, ParticleIds const& ids) {
  Array rows(Dtype::real, ids.shape(3));
  reader.folded_positions(ids.span(), rows.writable<double>());
  return rows;
}

Value read_owners(ParticleReader const& reader, ParticleIds const& ids) {
  return read_integers(ids, 1, Element::integer,
                       [&](std::span<std::int32_t> rows) { reader.owners(ids.span(), rows); });
}

}  // namespace doppio::script
