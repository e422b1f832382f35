#pragma once

#include "script_interface/classes/observables.hpp"

namespace doppio::script {

/// Collects samples of one or two observables, on the root. It belongs to no System. Its mutex may
/// be taken while that of a System is held, and not the other way.
class Accumulator : public Object {
 public:
  using Observables = std::vector<std::shared_ptr<ObservableObject>>;

  /// Collective. Takes a sample now, and returns `delta_N`.
  std::int64_t update(Simulation& simulation);
  bool measures() const { return std::ranges::any_of(observables_, &ObservableObject::measures); }

  Record saved() const;
  void restore(Record const& state);

  Record const arguments;
  std::int64_t delta_N;

 protected:
  Accumulator(Record given, std::vector<char const*> const& names);

  /// Of observable k, once that is known. Throws before.
  Extents const& shape_of(std::size_t k) const;
  bool knows_shapes() const { return shapes_.size() == observables_.size(); }
  /// Lets the next sample have other shapes, if the observables allow that.
  void forget_shapes();

 private:
  /// The same observable twice gives one sample.
  virtual void record(std::span<Sample const> samples, double time) = 0;
  /// Precedes `record`.
  virtual void note_time_step(double /*time_step*/) {}
  virtual Record memory() const = 0;
  virtual void recall(Record const& memory) = 0;

  Observables observables_;
  std::vector<Extents> shapes_;
};

/// Updates the accumulators of a System during a run.
class AutomaticUpdates final : public Observer {
 public:
  explicit AutomaticUpdates(System& system) : system_(system) {}
  std::int64_t steps_until_due() const override;
  void note_steps(std::int64_t steps, bool may_sample) override;

 private:
  System& system_;
};

}  // namespace doppio::script
