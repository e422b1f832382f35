#include "script_interface/classes/accumulators.hpp"
#include "script_interface/classes/registry.hpp"

#include <exception>

namespace doppio::script {

std::int64_t AutomaticUpdates::steps_until_due() const {
  return std::ranges::min_element(system_.accumulators, {}, &DueAccumulator::steps_left)
      ->steps_left;
}

void AutomaticUpdates::note_steps(std::int64_t steps, bool may_sample) {
  // All are counted first, since a sample may fail.
  std::vector<DueAccumulator*> due;
  for (DueAccumulator& entry : system_.accumulators) {
    if (entry.steps_left == steps && may_sample) due.push_back(&entry);
    entry.steps_left = std::max<std::int64_t>(entry.steps_left - steps, 1);
  }
  std::exception_ptr first_failure;
  for (DueAccumulator* const entry : due) {
    try {
      entry->steps_left = entry->accumulator->update(system_.simulation);
    } catch (Error const& error) {
      // These may have struck one rank alone. After any other, the rest keep their even spacing.
      if (error.kind() == ErrorKind::out_of_memory || error.kind() == ErrorKind::gpu) throw;
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

namespace {

class AccumulatorList final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  void add(std::shared_ptr<Accumulator> const& member) const {
    if (std::ranges::count(entries(), member, &DueAccumulator::accumulator) > 0) {
      fail(ErrorKind::invalid_state, "this accumulator has been added already");
    }
    entries().push_back({member});
  }

  void remove(std::shared_ptr<Accumulator> const& member) const {
    if (std::erase_if(entries(), [&](auto const& entry) { return entry.accumulator == member; }) ==
        0) {
      fail(ErrorKind::invalid_state, "this accumulator has not been added");
    }
  }

  void clear() const { entries().clear(); }

  List members() const {
    List all;
    for (DueAccumulator const& entry : entries()) all.push_back(encode(entry.accumulator));
    return all;
  }

  void update(std::shared_ptr<Accumulator> const& member) const {
    member->update(member->measures() ? system().reviewed() : system().current());
  }

  Value saved() const {
    List all;
    for (auto const& [accumulator, steps_left] : entries()) {
      all.emplace_back(Record{{"accumulator", encode(accumulator)}, {"steps_left", steps_left}});
    }
    return all.empty() ? Value() : all;
  }

  void restore(List const& saved) const {
    for (Value const& entry : saved) {
      auto const record = admitted<Record>(entry, "an accumulator");
      add(take<std::shared_ptr<Accumulator>>(record, "accumulator"));
      entries().back().steps_left =
          std::max<std::int64_t>(take<std::int64_t>(record, "steps_left"), 1);
    }
  }

 private:
  std::vector<DueAccumulator>& entries() const { return system().accumulators; }
};

}  // namespace

void add_accumulator_list_classes(Registry& registry) {
  using Self = AccumulatorList;
  std::vector<Field> const one{{"accumulator", "A TimeSeries, a Correlator or the like."}};
  part_class<Self>(
      registry, "AutoUpdateAccumulators",
      "The accumulators that a run updates: after its next step, and then every delta_N.")
      .method({"add", "Adds an accumulator.", Dispatch::replicated, one}, &Self::add)
      .method({"remove", "Removes one.", Dispatch::replicated, one}, &Self::remove)
      .method({"clear", "Removes all.", Dispatch::replicated}, &Self::clear)
      .method({"members", "In the order in which they were added.", Dispatch::root}, &Self::members)
      .method({"update", "Has any accumulator take a sample now.", Dispatch::collective, one},
              &Self::update)
      .state(&Self::saved, &Self::restore);
}

}  // namespace doppio::script
