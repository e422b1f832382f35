// The hot loop: forces tile by tile, of TwelveSix or from factors that are known.

/// A TwelveSixTable's record for each lane.
template <class Real> struct Parameters {
  Vector<Real> sigma2, stiffness, cutoff2;
};

/// For a table whose records are all the same.
template <class Real> class UniformParameters {
  using Table = TwelveSixTable<Real>;

 public:
  HWY_INLINE explicit UniformParameters(Table const& table)
      : sigma2_(table.row(0)[0][Table::sigma2]), cutoff2_(table.row(0)[0][Table::cutoff2]) {}

  HWY_INLINE void open_row(std::size_t /*cluster*/) {}
  HWY_INLINE Parameters<Real> at(std::size_t /*block*/, int /*part*/) const {
    return {splat(sigma2_), splat<Real>(1), splat(cutoff2_)};
  }

 private:
  Real sigma2_, cutoff2_;
};

/// Lays out, for each class, the records between it and the slots of the row. The parameters of a
/// tile then take one load for each slot of the block and a transposition, and no gather.
/// With a rule for the cutoff, only two of the three parameters are needed.
template <class Real, bool has_rule> class ParametersByClass {
  using Shape = Tile<Real>;
  static constexpr int vectors_per_record = has_rule ? 1 : 4 / Shape::block_size;
  using RowRecords = typename Shape::template Parts<std::array<Vector<Real>, vectors_per_record>>;

 public:
  using Rule = CutoffRule<Real>;
  using Scratch = std::array<RowRecords, TwelveSixTable<Real>::most_classes>;

  HWY_INLINE ParametersByClass(TwelveSixTable<Real> const& table, std::uint16_t const* classes,
                               Scratch& scratch, Rule rule)
      : table_(table), classes_(classes), by_class_(scratch), rule_(rule) {}

  HWY_INLINE void open_row(std::size_t cluster) {
    std::array<typename TwelveSixTable<Real>::Record const*, cluster_size> rows{};
    for (int i = 0; i < cluster_size; ++i)
      rows[i] = table_.row(classes_[cluster * cluster_size + i]);
    for (int other = 0, end = table_.classes(); other < end; ++other) {
      for (int part = 0; part < Shape::parts; ++part) {
        for (int k = 0; k < vectors_per_record; ++k) {
          by_class_[other][part][k] = load_blocks(Tag<Real>(), [&](int i) DOPPIO_INLINED {
            return &rows[part * Shape::height + i][other][k * Shape::block_size];
          });
        }
      }
    }
  }

  HWY_INLINE Parameters<Real> at(std::size_t block, int part) const {
    Tag<Real> const d;
    std::uint16_t const* const classes = classes_ + block * Shape::block_size;
    auto const& a = by_class_[classes[0]][part];
    auto const& b = by_class_[classes[1]][part];
    Parameters<Real> found;
    if constexpr (std::is_same_v<Real, double>) {
      found = {hn::InterleaveLower(d, a[0], b[0]), hn::InterleaveUpper(d, a[0], b[0]),
               hn::InterleaveLower(d, a.back(), b.back())};
    } else {
      auto const& c = by_class_[classes[2]][part];
      auto const& e = by_class_[classes[3]][part];
      auto const ac_low = hn::InterleaveLower(d, a[0], c[0]);
      auto const be_low = hn::InterleaveLower(d, b[0], e[0]);
      auto const ac_high = hn::InterleaveUpper(d, a[0], c[0]);
      auto const be_high = hn::InterleaveUpper(d, b[0], e[0]);
      found = {hn::InterleaveLower(d, ac_low, be_low), hn::InterleaveUpper(d, ac_low, be_low),
               hn::InterleaveLower(d, ac_high, be_high)};
    }
    if constexpr (has_rule)
      found.cutoff2 = hn::MulAdd(splat(rule_.ratio), found.sigma2, splat(rule_.constant));
    return found;
  }

 private:
  TwelveSixTable<Real> const& table_;
  std::uint16_t const* classes_;
  Scratch& by_class_;
  Rule rule_;
};

/// In the place of parameters: what TileFactors has found.
template <class Real> struct KnownFactors {
  Real const* next;
};

/// A tile is one long chain of dependent operations, more than a core overlaps by itself. So this
/// is a software pipeline of four stages, which runs on across the ends of rows.
///
/// A lane out of range has the factor zero, and separations are finite, so a pair whose force is
/// not finite spoils only its own two slots.
template <class Real, class Source> class FusedForces {
  using Shape = Tile<Real>;
  using Entry = ClusterList::Entry;
  static constexpr bool has_factors = std::is_same_v<Source, KnownFactors<Real>>;

 public:
  HWY_INLINE FusedForces(ClusterCopies<Real>& copies, ClusterList::Mask const* masks,
                         Source const& source, Entry block_bits)
      : reader_(copies.coordinates(), masks),
        source_(source),
        forces_(copies.forces()),
        block_bits_(block_bits) {}

  /// Returns the masks of the rows that follow.
  HWY_INLINE ClusterList::Mask const* add(std::span<Entry const> entries) {
    Entry const* entry = entries.data();
    Entry const* const end = entry + entries.size();
    open_row(*entry);
    InFlight a;
    InFlight b;
    InFlight c;
    separate(a, entry[0]);
    separate(b, entry[1]);
    separate(c, entry[2]);
    invert(a, entry[0]);
    invert(b, entry[1]);
    evaluate(a);
    // The three take turns, so that no tile moves from register to register.
    while (true) {
      advance(a, b, c, entry);
      if (++entry == end) break;
      advance(b, c, a, entry);
      if (++entry == end) break;
      advance(c, a, b, entry);
      if (++entry == end) break;
    }
    close_row();
    return reader_.next_mask();
  }

 private:
  struct InFlight : Shape {
    typename Shape::template Parts<Vector<Real>> stiffness;
  };

  HWY_INLINE std::size_t block_of(Entry entry) const {
    return static_cast<std::uint32_t>(entry & block_bits_);
  }
  HWY_INLINE std::size_t cluster_of(Entry entry) const {
    return block_of(entry) / Shape::blocks_per_cluster;
  }
  static HWY_INLINE bool opens_row(Entry entry) {
    return HWY_UNLIKELY((entry & ClusterList::opens_row) != 0);
  }

  /// Finishes the tile of `entry[0]`, and starts that of `entry[3]` in its place.
  HWY_INLINE void advance(InFlight& oldest, InFlight& middle, InFlight& newest,
                          Entry const* entry) {
    accumulate(oldest, entry[0]);
    evaluate(middle);
    invert(newest, entry[2]);
    separate(oldest, entry[3]);
  }

  HWY_INLINE void separate(InFlight& tile, Entry entry) {
    reader_.read(entry, block_of(entry), tile);
  }

  /// From r^2 to sigma^2 / r^2, or zero out of range.
  HWY_INLINE void invert(InFlight& tile, Entry entry) {
    if constexpr (!has_factors) {
      if (opens_row(entry)) source_.open_row(cluster_of(entry));
      DOPPIO_UNROLLED
      for (int part = 0; part < Shape::parts; ++part) {
        auto const p = source_.at(block_of(entry), part);
        auto const r2 = tile.value[part];
        tile.value[part] = hn::IfThenElseZero(r2 < p.cutoff2, p.sigma2 / r2);
        tile.stiffness[part] = p.stiffness;
      }
    }
  }

  /// On to force over distance.
  HWY_INLINE void evaluate(InFlight& tile) {
    using Pack = packed::Pack<Real>;
    DOPPIO_UNROLLED
    for (int part = 0; part < Shape::parts; ++part) {
      if constexpr (has_factors) {
        tile.value[part] = load(std::exchange(source_.next, source_.next + lanes<Real>));
      } else {
        Pack const x(tile.value[part]);
        tile.value[part] = packed::TwelveSix::force_over_r(Pack(tile.stiffness[part]), x).values;
      }
    }
  }

  HWY_INLINE void accumulate(InFlight const& tile, Entry entry) {
    if (opens_row(entry)) {
      close_row();
      open_row(entry);
    }
    Xyz<Vector<Real>> on_block;
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis) {
      DOPPIO_UNROLLED
      for (int part = 0; part < Shape::parts; ++part) {
        auto const force = tile.value[part] * tile.separation[part][axis];
        on_row_[part][axis] -= force;
        on_block[axis] = part == 0 ? force : on_block[axis] + force;
      }
    }
    hn::FixedTag<Real, 2 * Shape::block_size> const both;
    BlockTag<Real> const one;
    auto const x = folded<32>(on_block[0]);
    auto const y = folded<32>(on_block[1]);
    auto const xy = hn::ConcatUpperLower(both, y, x) + hn::ConcatLowerUpper(both, y, x);
    Line<Real>& sums = forces_[block_of(entry)];
    hn::Store(hn::Load(both, sums.along(0)) + xy, both, sums.along(0));
    hn::Store(hn::Load(one, sums.along(2)) + folded<16>(on_block[2]), one, sums.along(2));
  }

  HWY_INLINE void open_row(Entry entry) {
    row_ = cluster_of(entry);
    DOPPIO_UNROLLED
    for (int k = 0; k < 3 * Shape::parts; ++k) on_row_[k / 3][k % 3] = hn::Zero(Tag<Real>());
  }

  HWY_INLINE void close_row() {
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis) {
      store_cluster(load_cluster(forces_, row_, axis) + sums_by_slot(axis), forces_, row_, axis);
    }
  }

  HWY_INLINE hn::Vec<ClusterTag<Real>> sums_by_slot(int axis) const {
    Tag<Real> const d;
    // In each block of lanes, the even ones then hold the first part and the odd ones the last.
    auto const first = on_row_.front()[axis];
    auto const last = on_row_.back()[axis];
    auto sums = hn::InterleaveLower(d, first, last) + hn::InterleaveUpper(d, first, last);
    if constexpr (Shape::block_size == 4) sums += hn::Shuffle1032(sums);
    return first_lanes<cluster_size>(permuted(sums, [](int lane) {
      int const slot = lane % cluster_size;
      return slot % Shape::height * Shape::block_size + slot / Shape::height;
    }));
  }

  TileReader<Real> reader_;
  Source source_;
  Line<Real>* forces_;
  Entry block_bits_;
  std::size_t row_ = 0;
  typename Shape::template Parts<Xyz<Vector<Real>>> on_row_;
};

/// Adds the forces of some rows to the copies, and returns the masks of the rows that follow.
template <class Real, class Source>
HWY_NOINLINE ClusterList::Mask const* add_fused_forces(LiveRows const& live,
                                                       ClusterList::Mask const* masks,
                                                       Source const& source,
                                                       ClusterCopies<Real>& copies) {
  return FusedForces<Real, Source>(copies, masks, source, live.block_bits).add(live.entries);
}
