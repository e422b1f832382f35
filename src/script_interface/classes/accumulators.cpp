#include "script_interface/classes/accumulators.hpp"

#include "analysis/blocking.hpp"
#include "analysis/correlator.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/given_arguments.hpp"
#include "script_interface/object/warnings.hpp"

#include <numeric>

namespace doppio::script {

Accumulator::Accumulator(Record given, std::vector<char const*> const& names)
    : arguments(std::move(given)), delta_N(take<std::int64_t>(arguments, "delta_N")) {
  for (char const* const name : names) {
    auto observable = take<std::shared_ptr<ObservableObject>>(arguments, name);
    if (std::ranges::count(observables_, observable) == 0)
      observables_.push_back(std::move(observable));
  }
  forget_shapes();
}

void Accumulator::forget_shapes() {
  shapes_.clear();
  for (auto const& observable : observables_) {
    if (auto const& shape = observable->core.shape) shapes_.push_back(*shape);
  }
  if (!knows_shapes()) shapes_.clear();
}

Extents const& Accumulator::shape_of(std::size_t k) const {
  if (!knows_shapes())
    fail(ErrorKind::invalid_state, "the shape is not known before the first sample");
  return shapes_[std::min(k, shapes_.size() - 1)];
}

std::int64_t Accumulator::update(Simulation& simulation) {
  std::vector<Sample> samples;
  std::vector<Extents> shapes;
  for (auto const& observable : observables_) {
    shapes.push_back(samples.emplace_back(observable->calculate(simulation)).shape);
  }
  std::scoped_lock const lock(mutex());
  simulation.ranks().fail_together([&] {
    if (!simulation.ranks().is_root()) return;
    if (knows_shapes() && shapes != shapes_) {
      fail(ErrorKind::invalid_state, "the observable of a ", class_info().name,
           " has changed its size, since the number of its particles has");
    }
    note_time_step(simulation.state().dynamics->time_step);
    record(samples, simulation.state().clock->time);
    shapes_ = std::move(shapes);
  });
  return delta_N;
}

Record Accumulator::saved() const {
  List shapes;
  for (Extents const& shape : shapes_) shapes.emplace_back(list_of(shape));
  return {{"delta_N", delta_N}, {"shapes", shapes}, {"memory", memory()}};
}

void Accumulator::restore(Record const& state) {
  delta_N = std::max<std::int64_t>(take<std::int64_t>(state, "delta_N"), 1);
  shapes_.clear();
  for (Value const& shape : take<List>(state, "shapes"))
    shapes_.push_back(admitted<Extents>(shape, "a shape"));
  recall(take<Record>(state, "memory"));
}

namespace {

using Reals = std::vector<double>;
using Fields = std::vector<Field>;

std::size_t size_of(Extents const& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

void require_samples(std::int64_t count) {
  if (count == 0) fail(ErrorKind::invalid_state, "this accumulator has no samples yet");
}

Reals blocking_error(Blocking const& blocks) {
  require_samples(blocks.count);
  auto [errors, has_converged] = blocks.errors();
  if (!has_converged)
    warn("the series is too short for its correlation, so its error is only a lower bound");
  return errors;
}

class TimeSeries final : public Accumulator {
 public:
  explicit TimeSeries(Record given) : Accumulator(std::move(given), {"obs"}) {}

  List shape() const {
    List all = knows_shapes() ? list_of(shape_of(0)) : List();
    all.insert(all.begin(), count_);
    return all;
  }
  Reals const& values() const { return values_; }
  void clear() {
    values_.clear();
    count_ = 0;
    forget_shapes();
  }
  Reals errors() const {
    Blocking blocks;
    for (std::int64_t k = 0; k < count_; ++k) {
      std::size_t const width = values_.size() / count_;
      blocks.add(std::span(values_).subspan(k * width, width));
    }
    return blocking_error(blocks);
  }

 private:
  void record(std::span<Sample const> samples, double /*time*/) override {
    values_.insert(values_.end(), samples[0].values.begin(), samples[0].values.end());
    ++count_;
  }
  Record memory() const override { return {{"count", count_}, {"values", encode(values_)}}; }
  void recall(Record const& memory) override {
    count_ = take<std::int64_t>(memory, "count");
    values_ = take<Reals>(memory, "values");
  }

  std::int64_t count_ = 0;
  Reals values_;
};

class MeanVariance final : public Accumulator {
 public:
  explicit MeanVariance(Record given) : Accumulator(std::move(given), {"obs"}) {}

  List shape() const { return list_of(shape_of(0)); }
  Reals mean() const { return sampled().mean(); }
  Reals variance() const { return sampled().variance(); }
  Reals standard_error() const {
    Reals errors = variance();
    for (double& error : errors) error = std::sqrt(error / static_cast<double>(blocks_.count));
    return errors;
  }
  Reals errors() const { return blocking_error(blocks_); }

 private:
  Blocking const& sampled() const {
    require_samples(blocks_.count);
    return blocks_;
  }
  void record(std::span<Sample const> samples, double /*time*/) override {
    blocks_.add(samples[0].values);
  }
  Record memory() const override {
    return {{"count", blocks_.count}, {"levels", encode(blocks_.levels)}};
  }
  void recall(Record const& memory) override {
    blocks_ = {take<std::int64_t>(memory, "count"), take<Reals>(memory, "levels")};
  }

  Blocking blocks_;
};

class ContactTimes final : public Accumulator {
 public:
  explicit ContactTimes(Record given)
      : Accumulator(std::move(given), {"obs"}),
        threshold_(take<double>(arguments, "contact_threshold")) {}

  List shape() const { return {durations_.size()}; }
  Reals const& durations() const { return durations_; }
  void clear() {
    durations_ = starts_ = {};
    is_touching_.clear();
    forget_shapes();
  }

 private:
  void record(std::span<Sample const> samples, double time) override {
    Reals const& distances = samples[0].values;
    starts_.resize(distances.size());
    is_touching_.resize(distances.size());
    for (std::size_t k = 0; k < distances.size(); ++k) {
      bool const touches = distances[k] < threshold_;
      if (touches && !is_touching_[k]) starts_[k] = time;
      if (!touches && is_touching_[k]) durations_.push_back(last_time_ - starts_[k]);
      is_touching_[k] = touches;
    }
    last_time_ = time;
  }
  Record memory() const override {
    return {{"durations", encode(durations_)},
            {"starts", encode(starts_)},
            {"is_touching", encode(is_touching_)},
            {"last_time", last_time_}};
  }
  void recall(Record const& memory) override {
    durations_ = take<Reals>(memory, "durations");
    starts_ = take<Reals>(memory, "starts");
    is_touching_ = take<std::vector<bool>>(memory, "is_touching");
    last_time_ = take<double>(memory, "last_time");
  }

  double threshold_, last_time_ = 0;
  Reals durations_, starts_;
  std::vector<bool> is_touching_;
};

using Operation = Correlator::Operation;
using Compression = Correlator::Compression;

constexpr Choices<Operation, 5> operations{
    "corr_operation",
    {{{"scalar_product", Operation::scalar},
      {"componentwise_product", Operation::componentwise},
      {"square_distance_componentwise", Operation::square_distance},
      {"tensor_product", Operation::tensor},
      {"fcs_acf", Operation::fcs}}}};

Compression compression_in(Record const& given, char const* name) {
  Choices<Compression, 3> const choices{name,
                                        {{{"discard2", Compression::keep_earlier},
                                          {"discard1", Compression::keep_later},
                                          {"linear", Compression::mean}}}};
  return choices.parse(take<std::string>(given, name));
}

Record with_second_like_first(Record given) {
  for (auto& [name, value] : given) {
    if (name.ends_with('2') && value.is_none())
      value = entry_of(given, name.substr(0, name.size() - 1) + '1');
  }
  return given;
}

class CorrelatorObject final : public Accumulator {
 public:
  explicit CorrelatorObject(Record given)
      : Accumulator(with_second_like_first(std::move(given)), {"obs1", "obs2"}),
        interval(static_cast<double>(delta_N) * take<double>(arguments, "time_step")),
        core({operations.parse(take<std::string>(arguments, "corr_operation")),
              compression_in(arguments, "compress1"), compression_in(arguments, "compress2"),
              take<int>(arguments, "tau_lin"), take<double>(arguments, "tau_max") / interval,
              squared_widths()}) {
    if (knows_shapes()) shape();
  }

  List shape() const {
    List all = list_of(core.shape_for(shape_of(0), shape_of(1)));
    all.insert(all.begin(), core.lag_count());
    return all;
  }
  Reals result() const {
    Reals values = core.averages();
    values.resize(core.lag_count() * size_of(core.shape_for(shape_of(0), shape_of(1))));
    return values;
  }
  Reals lag_times() const {
    Reals times = core.lags();
    for (double& time : times) time *= interval;
    return times;
  }

  double const interval;
  Correlator core;

 private:
  Vec3d squared_widths() const {
    auto const widths = take<Vec3d>(arguments, "args");
    return times(widths, {std::abs(widths.x), std::abs(widths.y), std::abs(widths.z)});
  }
  void record(std::span<Sample const> samples, double /*time*/) override {
    core.add(samples.front(), samples.back());
  }
  void note_time_step(double time_step) override {
    double const present = static_cast<double>(delta_N) * time_step;
    if (std::abs(present - interval) <= 1e-9 * interval || std::exchange(has_warned_, true)) return;
    warn(concat("delta_N x time_step is now ", present, ", but the lag_times of this Correlator ",
                "count in units of ", interval, ", as when it was made"));
  }
  Record memory() const override {
    Correlator::Memory const& kept = core.memory;
    return {{"received", encode(kept.received)}, {"first", encode(kept.first)},
            {"second", encode(kept.second)},     {"sums", encode(kept.sums)},
            {"is_finalized", kept.is_finalized}, {"args", encode(core.settings.squared_widths)}};
  }
  void recall(Record const& memory) override {
    core.memory = {take<std::vector<std::int64_t>>(memory, "received"),
                   take<Reals>(memory, "first"), take<Reals>(memory, "second"),
                   take<Reals>(memory, "sums"), take<bool>(memory, "is_finalized")};
    core.settings.squared_widths = take<Vec3d>(memory, "args");
  }

  bool has_warned_ = false;
};

Field observable_field(char const* name) {
  return field_of<std::shared_ptr<ObservableObject>>(name, "An observable.");
}

Field interval_field() {
  return field_of<std::int64_t>("delta_N", "The steps between two automatic samples.",
                                {.lowest = 1}, 1);
}

/// Arrays come flat, since they may have more dimensions than a Value.
template <class Self>
ClassBuilder<Self> accumulator_class(Registry& registry, char const* name, char const* help,
                                     Fields const& fields) {
  auto builder = class_with_arguments<Self>(
      registry, {name, "", help}, fields,
      [](Record given) { return std::make_shared<Self>(std::move(given)); }, {"delta_N", "args"});
  builder
      .parameter(
          interval_field(), [](Self& self) { return self.delta_N; },
          [](Self& self, std::int64_t steps) { self.delta_N = steps; })
      .arguments([](Self& self) { return self.arguments; })
      .state([](Self& self) { return self.saved(); },
             [](Self& self, Record const& state) { self.restore(state); })
      .method({"shape", "Of the results.", Dispatch::root}, &Self::shape);
  return builder;
}

Method blocking_method() {
  return {"blocking_error",
          "The error of the mean, from the means of blocks that outlast the correlation.",
          Dispatch::root};
}

void add_correlator(Registry& registry) {
  using Self = CorrelatorObject;
  constexpr Dispatch root = Dispatch::root;
  using Text = std::optional<std::string>;
  accumulator_class<Self>(
      registry, "Correlator",
      "Averages an operation on obs1 at one time and obs2 at a later one, by multiple tau.",
      {observable_field("obs1"),
       field_of<std::string>(
           "corr_operation",
           "'scalar_product', 'componentwise_product', 'square_distance_componentwise', "
           "'tensor_product' or 'fcs_acf'."),
       field_of<int>("tau_lin",
                     "The lags of a level, an even number; 1 for all lags up to tau_max."),
       field_of<double>("tau_max", "The time that the lags must reach."), interval_field(),
       field_of<std::optional<std::shared_ptr<ObservableObject>>>("obs2", "By default obs1."),
       field_of<std::string>("compress1",
                             "Of two samples a level hands on the earlier ('discard2'), the later "
                             "('discard1') or their mean ('linear').",
                             {}, "discard2"),
       field_of<Text>("compress2", "The same for obs2; by default compress1."),
       field_of<Vec3d>("args", "The three widths of 'fcs_acf'.", {}, List{0, 0, 0}),
       field_of<double>("time_step", "Of the System.", positive)})
      .parameter(
          {"args", "The squares of the widths of 'fcs_acf'.", positive},
          [](Self& self) { return self.core.settings.squared_widths; },
          [](Self& self, Vec3d const& squares) { self.core.settings.squared_widths = squares; },
          root)
      .method({"result", "The averages by lag; 0 where there is no sample.", root}, &Self::result)
      .method({"lag_times", "The time of each lag.", root}, &Self::lag_times)
      .method({"sample_sizes", "The number of pairs at each lag.", root},
              [](Self& self) { return self.core.sample_sizes(); })
      .method(
          {"finalize", "Hands the last samples on to the upper levels. No more can follow.", root},
          [](Self& self) { self.core.finalize(); });
}

}  // namespace

void add_accumulator_classes(Registry& registry) {
  constexpr Dispatch root = Dispatch::root;
  Fields const plain{observable_field("obs"), interval_field()};
  accumulator_class<TimeSeries>(registry, "TimeSeries", "Keeps every sample.", plain)
      .method({"time_series", "All samples.", root}, &TimeSeries::values)
      .method({"clear", "Drops them.", root}, &TimeSeries::clear)
      .method(blocking_method(), &TimeSeries::errors);
  accumulator_class<MeanVariance>(registry, "MeanVarianceCalculator", "Keeps running moments.",
                                  plain)
      .method({"mean", "Of the samples.", root}, &MeanVariance::mean)
      .method({"variance", "Of the samples, with n - 1.", root}, &MeanVariance::variance)
      .method({"std_error", "Of the mean, if the samples were independent.", root},
              &MeanVariance::standard_error)
      .method(blocking_method(), &MeanVariance::errors);
  accumulator_class<ContactTimes>(
      registry, "ContactTimes", "Times how long distances stay below a threshold.",
      {observable_field("obs"), interval_field(),
       field_of<double>("contact_threshold", "That distance.", non_negative)})
      .method({"contact_times", "From the first to the last sample of each contact that has ended.",
               root},
              &ContactTimes::durations)
      .method({"clear", "Forgets all contacts.", root}, &ContactTimes::clear);
  add_correlator(registry);
}

}  // namespace doppio::script
