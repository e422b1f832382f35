// The forces of TwelveSix between loose pairs. Moving their data is most of the work, so a record
// is loaded whole and vectors stay at 256 bits. No loop branches on a distance.

template <class Real> class LooseForces {
  using Table = TwelveSixTable<Real>;
  using RecordTag = hn::FixedTag<Real, record_size>;
  static constexpr int width = 32 / sizeof(Real);
  using WideTag = hn::FixedTag<Real, width>;

 public:
  HWY_INLINE LooseForces(Table const& table, std::uint16_t const* classes,
                         ClusterCopies<Real, Records>& copies)
      : table_(table),
        classes_(table.is_uniform() ? nullptr : classes),
        reach2_(table.longest_cutoff2()),
        coordinates_(copies.coordinates()->values.data()),
        forces_(copies.forces()->values.data()) {}

  HWY_NOINLINE void add(LoosePairs pairs) {
    keep_those_in_range(pairs);
    for (std::size_t begin = 0; begin < pairs.size; begin += capacity) {
      LoosePairs const batch = part_of(pairs, begin);
      measure</*keeps_separations=*/true>(batch);
      classes_ != nullptr ? evaluate_by_class(batch) : evaluate_uniform(batch.size);
      scatter(batch);
    }
  }

 private:
  static constexpr std::size_t capacity = 128;
  using Values = std::array<Real, capacity>;

  static LoosePairs part_of(LoosePairs const& pairs, std::size_t begin) {
    return {pairs.first + begin, pairs.second + begin, std::min(capacity, pairs.size - begin)};
  }

  /// Gives the lanes of the last vector places that exist.
  static HWY_INLINE void pad(LoosePairs const& pairs) {
    store(splat<Index>(0), pairs.first + pairs.size);
    store(splat<Index>(0), pairs.second + pairs.size);
  }

  /// In double that of one pair, and in float also that of the pair four places on.
  static HWY_INLINE hn::Vec<WideTag> separation(Coordinate<Real> const* coordinates,
                                                Index const* first, Index const* second) {
    hn::Rebind<Coordinate<Real>, WideTag> const d;
    if constexpr (std::is_same_v<Real, double>) {
      return hn::Load(d, coordinates + *first) - hn::Load(d, coordinates + *second);
    } else {
      auto const records = [&](Index const* places) DOPPIO_INLINED {
        return load_blocks(d, [&](int k) DOPPIO_INLINED { return coordinates + places[4 * k]; });
      };
      return hn::ConvertTo(WideTag(), records(first) - records(second));
    }
  }

  static HWY_INLINE hn::Vec<WideTag> squared_lengths(std::array<hn::Vec<WideTag>, 4> const& v) {
    WideTag const d;
    auto const paired = [&](auto a, auto b) DOPPIO_INLINED {
      return hn::InterleaveLower(d, a, b) + hn::InterleaveUpper(d, a, b);
    };
    if constexpr (std::is_same_v<Real, double>) {
      auto const low = paired(v[0] * v[0], v[1] * v[1]);
      auto const high = paired(v[2] * v[2], v[3] * v[3]);
      return hn::ConcatLowerUpper(d, high, low) + hn::ConcatUpperLower(d, high, low);
    } else {
      return paired(paired(v[0] * v[0], v[2] * v[2]), paired(v[1] * v[1], v[3] * v[3]));
    }
  }

  /// Sets the values to r^2.
  template <bool keeps_separations> HWY_INLINE void measure(LoosePairs const batch) {
    auto const* const coordinates = coordinates_;
    for (std::size_t k = 0; k < batch.size; k += width) {
      std::array<hn::Vec<WideTag>, 4> found;
      DOPPIO_UNROLLED
      for (std::size_t n = 0; n < found.size(); ++n) {
        found[n] = separation(coordinates, batch.first + k + n, batch.second + k + n);
        if constexpr (keeps_separations) keep(found[n], k + n);
      }
      hn::Store(squared_lengths(found), WideTag(), &values_[k]);
    }
  }

  HWY_INLINE void keep(hn::Vec<WideTag> found, std::size_t k) {
    hn::Store(first_lanes<record_size>(found), RecordTag(), separations_[k].data());
    if constexpr (std::is_same_v<Real, float>)
      hn::Store(hn::UpperHalf(RecordTag(), found), RecordTag(), separations_[k + 4].data());
  }

  /// Distances and compression are loops of their own, since loads wait for a store whose address
  /// is not yet known.
  HWY_NOINLINE void keep_those_in_range(LoosePairs& pairs) {
    constexpr int at_once = lanes<Index>;
    Tag<Index> const d;
    LoosePairs const all = pairs;
    auto const reach2 = splat(reach2_);
    std::size_t kept = 0;
    pad(all);
    for (std::size_t begin = 0; begin < all.size; begin += capacity) {
      LoosePairs const batch = part_of(all, begin);
      measure</*keeps_separations=*/false>(batch);
      if (batch.size < capacity) std::fill(&values_[batch.size], values_.end(), reach2_);
      for (std::size_t k = 0; k < batch.size; k += at_once) {
        std::uint32_t near = 0;
        DOPPIO_UNROLLED
        for (int lane = 0; lane < at_once; lane += lanes<Real>)
          near |= bits_of_mask(Tag<Real>(), load(&values_[k + lane]) < reach2) << lane;
        auto const first = compressed(d, load(batch.first + k), near);
        auto const second = compressed(d, load(batch.second + k), near);
        store(first, all.first + kept);
        store(second, all.second + kept);
        kept += hwy::PopCount(near);
      }
    }
    pairs.size = kept;
    pad(pairs);
  }

  /// From r^2 to force over distance.
  HWY_INLINE void evaluate(std::size_t k, Parameters<Real> const& p) {
    using Pack = packed::Pack<Real>;
    auto const r2 = load(&values_[k]);
    Pack const x(hn::IfThenElseZero(r2 < p.cutoff2, p.sigma2 / r2));
    store(packed::TwelveSix::force_over_r(Pack(p.stiffness), x).values, &values_[k]);
  }

  HWY_INLINE void evaluate_uniform(std::size_t count) {
    auto const parameters = UniformParameters<Real>(table_).at(0, 0);
    for (std::size_t k = 0; k < count; k += lanes<Real>) evaluate(k, parameters);
  }

  HWY_INLINE void evaluate_by_class(LoosePairs const batch) {
    auto const class_at = [classes = classes_](std::size_t place) {
      return classes[place / record_size];
    };
    auto const* const records = table_.row(0);
    std::size_t const classes = table_.classes();
    for (std::size_t k = 0; k < batch.size; ++k) {
      auto const& record = records[class_at(batch.first[k]) * classes + class_at(batch.second[k])];
      DOPPIO_UNROLLED
      for (std::size_t n = 0; n < parameters_.size(); ++n) parameters_[n][k] = record[n];
    }
    for (std::size_t k = 0; k < batch.size; k += lanes<Real>) {
      evaluate(k, {load(&parameters_[Table::sigma2][k]), load(&parameters_[Table::stiffness][k]),
                   load(&parameters_[Table::cutoff2][k])});
    }
  }

  HWY_NOINLINE void scatter(LoosePairs const batch) const {
    RecordTag const d;
    Real* const forces = forces_;
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < batch.size; ++k) {
      auto const force = hn::Set(d, values_[k]) * hn::Load(d, separations_[k].data());
      Real* const first = forces + batch.first[k];
      Real* const second = forces + batch.second[k];
      auto const on_first = hn::Load(d, first) + force;
      auto const on_second = hn::Load(d, second) - force;
      hn::Store(on_first, d, first);
      hn::Store(on_second, d, second);
    }
  }

  HWY_ALIGN Values values_{};
  HWY_ALIGN std::array<Values, 3> parameters_{};
  /// From the second particle to the first.
  HWY_ALIGN std::array<std::array<Real, record_size>, capacity> separations_;

  Table const& table_;
  std::uint16_t const* classes_;  ///< null if all pairs have the same parameters
  Real reach2_;
  Coordinate<Real> const* coordinates_;
  Real* forces_;
};
