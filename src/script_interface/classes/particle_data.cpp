#include "base/error.hpp"
#include "script_interface/classes/particle_columns.hpp"
#include "script_interface/classes/particle_list.hpp"
#include "script_interface/classes/particle_state.hpp"
#include "script_interface/classes/properties.hpp"
#include "script_interface/classes/registry.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

namespace doppio::script {
namespace {

ParticleList& list_of(Object* self) { return static_cast<ParticleList&>(*self); }
Field ids_field() { return {"id", "A particle id, or a list of them."}; }

bool exists(ParticleList const& self, std::int64_t id) {
  return id_range.contains(static_cast<double>(id)) &&
         self.directory().ids().contains(static_cast<ParticleId>(id));
}

Value exist(ParticleList& self, Value const& ids) {
  Array const numbers = to_array(ids, Dtype::integer, "id");
  Array found(Dtype::boolean, numbers.shape());
  std::ranges::transform(numbers.elements<std::int64_t>(), found.writable<bool>().begin(),
                         [&](std::int64_t id) { return exists(self, id); });
  return unwrap_scalar(std::move(found));
}

std::vector<std::int64_t> existing(ParticleList& self, std::vector<std::int64_t> const& ids) {
  for (std::int64_t const id : ids) {
    if (!exists(self, id)) fail(ErrorKind::invalid_index, "particle ", id, " does not exist");
  }
  return ids;
}

void add_membership(ClassBuilder<ParticleList>& builder) {
  builder
      .read_only({"highest_particle_id", "The highest id in use; -1 if there is none."},
                 [](ParticleList& self) { return self.directory().ids().highest(); })
      .method({"_distance_vec",
               "The shortest vector from one point to an image of another.",
               Dispatch::root,
               {{"p1", "Where it starts."}, {"p2", "Where it ends."}}},
              [](ParticleList& self, Vec3d const& from, Vec3d const& to) {
                return self.system().current_box().minimum_image(to - from);
              })
      .read_only({"n_part_types", "The highest type that has been used, plus one."},
                 [](ParticleList& self) { return self.system().type_count; })
      .read_only({"n_rigidbonds", "The number of registered bonds that are rigid."},
                 [](ParticleList& self) {
                   return std::ranges::count_if(
                       self.state().bond_table->entries(), [](auto const& entry) {
                         return std::holds_alternative<RigidBond>(entry.potential);
                       });
                 })
      .method({"size", "The number of particles.", Dispatch::root},
              [](ParticleList& self) { return self.directory().ids().size(); })
      .method({"ids", "All ids, in ascending order.", Dispatch::root},
              [](ParticleList& self) { return self.directory().ids().ascending(); })
      .method({"exists",
               "Whether a particle exists; for a list, an array.",
               Dispatch::root,
               {ids_field()}},
              &exist)
      .method({"by_ids", "The same ids, if all exist.", Dispatch::root, {{"ids", "Particle ids."}}},
              &existing);
}

void add_edits(ClassBuilder<ParticleList>& builder) {
  builder
      .method(
          {.name = "add",
           .help = "Adds one particle or many, and returns the ids.",
           .dispatch = Dispatch::replicated,
           .arguments = ParticleList::edit_fields({"id", "By default the next free.", {}, Value()}),
           .prepare = [](Object* self, List& values) { list_of(self).prepare_add(values); },
           .run = [](Object* self, List const& values,
                     Context const&) { return list_of(self).add(values); }})
      .method({.name = "update",
               .help = "Sets properties, to one value for all or to one each.",
               .dispatch = Dispatch::replicated,
               .arguments = ParticleList::edit_fields(ids_field()),
               .prepare = [](Object* self, List& values) { list_of(self).prepare_update(values); },
               .run =
                   [](Object* self, List const& values, Context const&) {
                     list_of(self).update(values);
                     return Value();
                   }})
      .method({"remove", "Removes particles.", Dispatch::replicated, {ids_field()}},
              [](ParticleList& self, ParticleIds const& ids) {
                self.simulation().edit_particles().remove(ids.span());
              })
      .method({"clear", "Removes all particles. The interactions stay.", Dispatch::replicated},
              [](ParticleList& self) { self.simulation().edit_particles().clear(); });
}

/// Python makes a property of each method whose name begins with "read_".
template <class Read>
void add_reader(ClassBuilder<ParticleList>& builder, std::string const& name, char const* help,
                Read read) {
  builder.method({.name = "read_" + name,
                  .help = help,
                  .dispatch = Dispatch::collective,
                  .arguments = {ids_field()},
                  .prepare =
                      [](Object* self, List& values) {
                        list_of(self).directory().require(ParticleIds(values[0]).span());
                      },
                  .run =
                      [read](Object* self, List const& values, Context const&) {
                        return read(list_of(self).simulation().read_particles(),
                                    ParticleIds(values[0]));
                      }});
}

void add_readers(ClassBuilder<ParticleList>& builder) {
  for (ColumnId id = 0; id < column_table.size(); ++id) {
    ColumnInfo const& info = column_table[id];
    if (info.access > Access::read_only || id == column::id.id) continue;
    add_reader(builder, info.name, info.help,
               [id](ParticleReader const& reader, ParticleIds const& ids) {
                 return read_column(reader, id, ids);
               });
  }
  add_reader(builder, "pos_folded", "Position, folded into the box.", &read_folded_positions);
  add_reader(builder, "node", "The rank that holds the particle.", &read_owners);
}

/// Makes all of several edits, or none.
template <class Items, class Edit>
void edit_each(ParticleList& self, Items const& items, Edit edit) {
  auto const edit_all = [&] { std::ranges::for_each(items, edit); };
  if (items.size() > 1) self.directory().rehearse(edit_all);
  edit_all();
}

Array bond_rows(ParticleList& self) {
  std::vector<Bond> const bonds = self.directory().all_bonds();
  Array rows(Dtype::integer, {bonds.size(), 2 + Bond::most_partners});
  auto next = rows.writable<std::int64_t>().begin();
  for (Bond const& bond : bonds) {
    *next++ = bond.id;
    *next++ = bond.holder;
    next = std::ranges::copy(bond.partners, next).out;
  }
  return rows;
}

void add_bonds(ClassBuilder<ParticleList>& builder) {
  std::vector<Field> const fields{{"bond", "A registered bond, or its id."},
                                  {"ids", "A row for each bond: the holder, then the partners."}};
  builder
      .method({"add_bonds", "Adds many bonds of one kind.", Dispatch::root, fields},
              [](ParticleList& self, Value const& bond, Value const& rows) {
                self.directory().add_bonds(self.topology().bonds_from(bond, rows));
              })
      .method({"delete_bonds", "Deletes many bonds of one kind.", Dispatch::root, fields},
              [](ParticleList& self, Value const& bond, Value const& rows) {
                edit_each(self, self.topology().bonds_from(bond, rows),
                          [&](Bond const& one) { self.directory().remove_bond(one); });
              })
      .method({"_bond_rows",
               "For each bond its id, its holder and three partners, which are -1 where it has "
               "fewer.",
               Dispatch::root},
              &bond_rows)
      .method({"read_bonds", "The bonds that the particle holds.", Dispatch::root, {ids_field()}},
              [](ParticleList& self, ParticleIds const& ids) {
                return ids.map([&](ParticleId id) { return self.topology().bonds_of(id); });
              });
}

void add_exclusions(ClassBuilder<ParticleList>& builder) {
  std::vector<Field> const fields{ids_field(), {"partner", "A particle id.", id_range}};
  builder
      .method({"add_exclusions", "Excludes a partner from each.", Dispatch::root, fields},
              [](ParticleList& self, ParticleIds const& ids, ParticleId partner) {
                edit_each(self, ids.span(),
                          [&](ParticleId id) { self.directory().add_exclusion(id, partner); });
              })
      .method({"delete_exclusions", "Undoes add_exclusions.", Dispatch::root, fields},
              [](ParticleList& self, ParticleIds const& ids, ParticleId partner) {
                edit_each(self, ids.span(),
                          [&](ParticleId id) { self.directory().remove_exclusion(id, partner); });
              })
      .method({"read_exclusions",
               "The particles with which it has no pair potentials.",
               Dispatch::root,
               {ids_field()}},
              [](ParticleList& self, ParticleIds const& ids) {
                return ids.map([&](ParticleId id) -> Value {
                  return Array::copy_of<std::int64_t>(self.directory().exclusions(id));
                });
              })
      .method({"auto_exclusions",
               "Adds an exclusion between any two particles that a short path of bonds links.",
               Dispatch::root,
               {{"distance", "The most two-body bonds on that path.", non_negative}}},
              [](ParticleList& self, int distance) {
                self.directory().exclude_bonded_neighbors(distance);
              });
}

}  // namespace

void add_particle_classes(Registry& registry) {
  auto builder = part_class<ParticleList>(registry, "ParticleList", "The particles of a System.");
  add_membership(builder);
  add_edits(builder);
  add_readers(builder);
  add_declared_access(builder);
  add_bonds(builder);
  add_exclusions(builder);
  builder.state(
      [](ParticleList& self) { return particle_state(self.system()); },
      [](ParticleList& self, Record const& state) { restore_particles(self.system(), state); },
      Dispatch::collective, Dispatch::collective);
}

}  // namespace doppio::script
