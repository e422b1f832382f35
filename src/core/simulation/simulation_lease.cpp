// The part of Simulation that lends whole columns to a script.

#include "base/error.hpp"
#include "engine/resident_columns.hpp"
#include "parallel/messages.hpp"
#include "simulation/simulation.hpp"

#include <algorithm>
#include <cstring>
#include <variant>

namespace doppio {
namespace {

SharedRows read_on_host(ParticleReader const& reader, Property const& property,
                        std::span<ParticleId const> ids, bool is_root) {
  ColumnInfo const& info = property.info();
  auto rows =
      SharedRows::on_host(is_root ? ids.size() : 0, info.width, info.element == Element::real);
  if (rows.is_real) {
    reader.read(property, ids, rows.values<double>());
  } else {
    reader.read(Column<std::int32_t>{property.column}, ids, rows.values<std::int32_t>());
  }
  return rows;
}

/// The particles whose rows a script has changed, on every rank.
class Changes {
 public:
  Changes(Property const& property, std::span<ParticleId const> ids, SharedRows const& before,
          SharedRows const& after, Communicator const& ranks)
      : property_(&property) {
    if (after.is_real) {
      find<double>(ids, before, after, ranks);
    } else {
      find<std::int32_t>(ids, before, after, ranks);
    }
  }

  bool are_types() const { return property_->column == column::type.id; }
  int highest_type() const {
    return are_types() && !ids_.empty()
               ? std::ranges::max(std::get<std::vector<std::int32_t>>(rows_))
               : 0;
  }
  void check(ParticleEditor const& editor) const {
    if (!ids_.empty()) editor.check(ids_, *property_, values());
  }
  void write(ParticleEditor editor) const {
    if (!ids_.empty()) editor.write(ids_, *property_, values());
  }

 private:
  template <class T>
  void find(std::span<ParticleId const> ids, SharedRows const& before, SharedRows const& after,
            Communicator const& ranks) {
    auto& rows = rows_.emplace<std::vector<T>>();
    for (std::size_t k = 0; k < after.count; ++k) {
      auto const row = after.values<T>().subspan(k * after.width, after.width);
      if (std::ranges::equal(row, before.values<T>().subspan(k * after.width, after.width)))
        continue;
      ids_.push_back(ids[k]);
      rows.insert(rows.end(), row.begin(), row.end());
    }
    ids_ = on_all(std::move(ids_), ranks);
    rows = on_all(std::move(rows), ranks);
  }

  ColumnValues values() const {
    return std::visit(
        [&](auto const& rows) { return ColumnValues{property_->column, std::span(rows)}; }, rows_);
  }

  Property const* property_;
  std::vector<ParticleId> ids_;
  std::variant<std::vector<double>, std::vector<std::int32_t>> rows_;
};

}  // namespace

void Simulation::refuse_while_leased() const {
  if (!lease_.expired()) {
    fail(ErrorKind::invalid_state,
         "the particles are leased, and cannot change before the end of that 'with' block");
  }
}

ResidentColumns* Simulation::resident_columns() {
  if (!placement_.engine.on_device || ranks_.size() > 1) return nullptr;
  Engine& engine = resumed_engine();
  auto const scope = context_->enter();
  return engine.resident_columns();
}

std::vector<ParticleId> Simulation::all_ids() const {
  return on_all(ranks_.is_root() ? directory_.ids().ascending() : std::vector<ParticleId>(),
                ranks_);
}

std::shared_ptr<Lease> Simulation::lend(std::vector<Property> properties) {
  refuse_while_leased();
  auto lease = std::make_shared<Lease>(Lease{.properties = std::move(properties)});
  ResidentColumns* const device = resident_columns();
  auto const scope = context_->enter();
  auto const ids = device != nullptr ? std::vector<ParticleId>() : all_ids();
  for (Property const& property : lease->properties) {
    SharedRows const& rows = lease->rows.emplace_back(
        device != nullptr ? device->read(property)
                          : read_on_host(read_particles(), property, ids, ranks_.is_root()));
    SharedRows& original = lease->originals.emplace_back();
    if (!property.is_writable()) continue;
    original = device != nullptr ? device->read(property)
                                 : SharedRows::on_host(rows.count, rows.width, rows.is_real);
    if (device == nullptr) std::memcpy(original.memory.get(), rows.memory.get(), rows.size_bytes());
  }
  lease_ = lease;
  return lease;
}

int Simulation::take_back(Lease const& lease) {
  ResidentColumns* const device = resident_columns();
  auto const scope = context_->enter();
  std::vector<std::size_t> plain;
  std::vector<Changes> changes;
  std::vector<ParticleId> ids;
  for (std::size_t k = 0; k < lease.rows.size(); ++k) {
    Property const& property = lease.properties[k];
    SharedRows const& rows = lease.rows[k];
    if (!property.is_writable()) continue;
    Difference const difference = device != nullptr
                                      ? device->compare(property, lease.originals[k], rows)
                                      : Difference::for_the_host;
    if (difference == Difference::plain) plain.push_back(k);
    if (difference != Difference::for_the_host) continue;
    if (changes.empty()) ids = all_ids();
    auto const on_host = [&](SharedRows const& some) {
      return device != nullptr ? device->on_host(some) : some;
    };
    changes.emplace_back(property, ids, on_host(lease.originals[k]), on_host(rows), ranks_);
  }

  ParticleEditor const editor = edit_particles();
  ranks_.fail_together([&] {
    for (Changes const& some : changes) some.check(editor);
  });
  // New types come last, since the values of species were checked against the old ones.
  for (std::size_t const k : plain)
    device->write(lease.properties[k], lease.originals[k], lease.rows[k]);
  std::ranges::partition(changes, [](Changes const& some) { return !some.are_types(); });
  for (Changes const& some : changes) some.write(editor);
  return changes.empty() ? 0 : changes.back().highest_type();
}

}  // namespace doppio
