#pragma once

#include "base/box.hpp"
#include "base/fault.hpp"
#include "engine/bonded_rows.hpp"
#include "engine/measurement.hpp"

#include <iterator>
#include <variant>

namespace doppio {

/// The plain evaluation of BondedRows on the host, in double. `position(j)` and `id_of(j)` answer
/// for any index in the rows, and `wanted(i, entry)` picks the entries that count.
template <class Position, class Wanted> struct TermLoop {
  BondedRows const& rows;
  BondTable const& table;
  Box box;
  Position position;
  BondedRows::IdOf id_of;
  Wanted wanted;

  void add_forces(ColumnView<double> force, FaultLog& faults) const {
    for_each_term(Use::force, faults, [&](Index i, BondedEntry const& entry, auto const& term) {
      force.add(i, term.force_on(entry.member()));
    });
  }

  /// Counts a term where its holder is.
  void measure(Measurement& measurement, FaultLog& faults) const {
    Use const use = measurement.quantity() == Quantity::virial ? Use::virial : Use::energy;
    for_each_term(use, faults, [&](Index /*i*/, BondedEntry const& entry, auto const& term) {
      auto const sum = measurement[Measurement::bond_term(entry.slot())];
      for (int k = 0; k < std::ssize(sum); ++k) {
        sum[k] += use == Use::virial ? term.virial(k / 3, k % 3) : term.energy;
      }
    });
  }

 private:
  enum class Use : std::uint8_t { force, virial, energy };

  /// Calls `visit(i, entry, term)` for the terms that hold, and reports the others. A collapsed
  /// term is a fault only for those who need its force.
  template <class Visit> void for_each_term(Use use, FaultLog& faults, Visit visit) const {
    if (auto const& fault = rows.standing_fault()) faults.report(*fault);
    if (rows.empty()) return;
    auto const arm = [&](Index from, Index to) {
      return box.minimum_image(position(to) - position(from));
    };
    for (Index i = 0; i + 1 < std::ssize(rows.row_starts()); ++i) {
      for (BondedEntry const& entry : rows.row(i)) {
        if (!wanted(i, entry) || (use != Use::force && !entry.is_held())) continue;
        auto const evaluate = [&](auto const& formula) {
          auto const term = evaluate_term(entry, i, formula, arm);
          if (term.broken || (term.collapsed && use != Use::energy)) {
            FaultKind const kind = term.broken ? FaultKind::broken_bond : FaultKind::collapsed_bond;
            faults.report(fault_of(kind, entry, i, table, id_of));
          } else {
            visit(i, entry, term);
          }
        };
        std::visit(evaluate, table.entries()[entry.slot()].potential);
      }
    }
  }
};

template <class Position, class IdOf, class Wanted>
TermLoop(BondedRows, BondTable, Box, Position, IdOf, Wanted) -> TermLoop<Position, Wanted>;

}  // namespace doppio
