#include "script_interface/classes/particle_list.hpp"

#include "base/error.hpp"
#include "script_interface/classes/particle_columns.hpp"

#include <cstdint>
#include <numeric>
#include <utility>

namespace doppio::script {
namespace {

// The arguments, in the order of `edit_fields`.
Value const& ids_in(List const& arguments) { return arguments.front(); }
std::span<Value const> columns_in(List const& arguments) {
  return std::span(arguments).subspan(1, arguments.size() - 3);
}
Value const& bonds_in(List const& arguments) { return arguments[arguments.size() - 2]; }
Value const& exclusions_in(List const& arguments) { return arguments.back(); }

bool has_links(List const& arguments) {
  return !bonds_in(arguments).is_none() || !exclusions_in(arguments).is_none();
}

}  // namespace

std::vector<Field> ParticleList::edit_fields(Field ids) {
  std::vector<Field> fields = column_fields();
  fields.insert(fields.begin(), std::move(ids));
  fields.push_back({"bonds", "For each particle, a list of [bond, partners].", {}, Value()});
  fields.push_back({"exclusions", "For each particle, a list of ids.", {}, Value()});
  return fields;
}

Value ParticleList::next_ids(Shape const& positions) const {
  std::int64_t const first = std::int64_t{directory().ids().highest()} + 1;
  if (positions.size() == 1) return first;
  Array ids(Dtype::integer, {positions.front()});
  auto const numbers = ids.writable<std::int64_t>();
  std::iota(numbers.begin(), numbers.end(), first);
  return ids;
}

void ParticleList::prepare_add(List& arguments) const {
  Value& positions = arguments[1 + column_field_index(column::position.id)];
  if (positions.is_none()) fail(ErrorKind::invalid_value, "a new particle needs a pos");
  positions = to_array(positions, Dtype::real, "pos");
  Shape const& shape = positions.as<Array>().shape();
  if (shape.empty() || shape.size() > 2 || shape.back() != 3) {
    fail(ErrorKind::invalid_argument, "pos must have the shape (3,) or (N, 3), not ",
         to_text(shape));
  }

  if (ids_in(arguments).is_none()) arguments.front() = next_ids(shape);
  ParticleIds const ids(ids_in(arguments));
  if (ids.shape(3) != shape) fail(ErrorKind::invalid_argument, "there must be one id for each pos");
  if (!has_links(arguments)) return;
  directory().rehearse([&] {
    directory().add(ids.span());
    replace_links(ids, arguments);
  });
}

Value ParticleList::add(List const& arguments) const {
  ParticleIds const ids(ids_in(arguments));
  ColumnArguments const values(ids, columns_in(arguments));
  simulation().edit_particles().add(ids.span(), values.columns());
  system().note_type(values.highest_type());
  replace_links(ids, arguments);
  if (ids.is_single()) return ids.span().front();
  return Array::copy_of<std::int64_t>(ids.span());
}

void ParticleList::prepare_update(List const& arguments) const {
  if (!has_links(arguments)) return;
  directory().rehearse([&] { replace_links(ParticleIds(ids_in(arguments)), arguments); });
}

void ParticleList::update(List const& arguments) const {
  ParticleIds const ids(ids_in(arguments));
  ColumnArguments const values(ids, columns_in(arguments));
  simulation().edit_particles().write(ids.span(), values.columns());
  system().note_type(values.highest_type());
  replace_links(ids, arguments);
}

void ParticleList::replace_links(ParticleIds const& ids, List const& arguments) const {
  if (!simulation().ranks().is_root()) return;
  if (Value const& bonds = bonds_in(arguments); !bonds.is_none()) {
    topology().replace_bonds(ids.span(), bonds);
  }
  if (Value const& exclusions = exclusions_in(arguments); !exclusions.is_none()) {
    topology().replace_exclusions(ids.span(), exclusions);
  }
}

}  // namespace doppio::script
