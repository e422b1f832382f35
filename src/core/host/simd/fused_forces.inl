// The hot loop: forces of TwelveSix, tile by tile.

/// A TwelveSixTable's record for each lane.
template <class Real> using Parameters = std::array<Vector<Real>, 4>;

/// For a table whose records are all the same.
template <class Real> class UniformParameters {
 public:
  HWY_INLINE explicit UniformParameters(TwelveSixTable<Real> const& table) {
    for (int k = 0; k < 4; ++k) parameters_[k] = splat(table.row(0)[0][k]);
  }

  HWY_INLINE void open_row(std::size_t /*cluster*/) {}
  HWY_INLINE Parameters<Real> at(std::size_t /*block*/, int /*part*/) const { return parameters_; }
  HWY_INLINE Vector<Real> stiffness(Vector<Real> /*as_looked_up*/) const {
    return parameters_[TwelveSixTable<Real>::stiffness];
  }

 private:
  Parameters<Real> parameters_;
};

/// Lays out, for each class, the records between it and the slots of the row. The parameters of a
/// tile then take one load for each slot of the block and a transposition, and no gather.
template <class Real> class ParametersByClass {
  using Shape = Tile<Real>;
  static constexpr int vectors_per_record = 4 / Shape::block_size;
  using RowRecords = typename Shape::template Parts<std::array<Vector<Real>, vectors_per_record>>;

 public:
  using Scratch = std::array<RowRecords, TwelveSixTable<Real>::most_classes>;

  HWY_INLINE ParametersByClass(TwelveSixTable<Real> const& table, std::uint16_t const* classes,
                               Scratch& scratch)
      : table_(table), classes_(classes), by_class_(scratch) {}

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
    if constexpr (std::is_same_v<Real, double>) {
      return {hn::InterleaveLower(d, a[0], b[0]), hn::InterleaveUpper(d, a[0], b[0]),
              hn::InterleaveLower(d, a[1], b[1]), hn::InterleaveUpper(d, a[1], b[1])};
    } else {
      auto const& c = by_class_[classes[2]][part];
      auto const& e = by_class_[classes[3]][part];
      auto const ac_low = hn::InterleaveLower(d, a[0], c[0]);
      auto const be_low = hn::InterleaveLower(d, b[0], e[0]);
      auto const ac_high = hn::InterleaveUpper(d, a[0], c[0]);
      auto const be_high = hn::InterleaveUpper(d, b[0], e[0]);
      return {hn::InterleaveLower(d, ac_low, be_low), hn::InterleaveUpper(d, ac_low, be_low),
              hn::InterleaveLower(d, ac_high, be_high), hn::InterleaveUpper(d, ac_high, be_high)};
    }
  }

  HWY_INLINE Vector<Real> stiffness(Vector<Real> as_looked_up) const { return as_looked_up; }

 private:
  TwelveSixTable<Real> const& table_;
  std::uint16_t const* classes_;
  Scratch& by_class_;
};

/// A tile is one long chain of dependent operations, more than a core overlaps by itself. So this
/// is a software pipeline of four stages, which runs on across the ends of rows.
///
/// A lane out of range has the factor zero, and separations are finite, so a pair whose force is
/// not finite spoils only its own two slots.
template <class Real, class Source> class FusedForces {
  using Shape = Tile<Real>;
  using Entry = ClusterList::Entry;
  using Table = TwelveSixTable<Real>;

 public:
  HWY_INLINE FusedForces(ClusterCopies<Real>& copies, ClusterList::Mask const* masks,
                         Source const& source, Entry block_bits)
      : reader_(copies.coordinates(), masks),
        source_(source),
        forces_(copies.forces()),
        block_bits_(block_bits),
        on_row_{} {}

  /// Returns the masks of the rows that follow.
  HWY_INLINE ClusterList::Mask const* add(std::span<Entry const> entries) {
    Entry const* entry = entries.data();
    row_ = block_of(*entry) / Shape::blocks_per_cluster;
    Shape third = evaluate(invert(separate(entry[0]), entry[0]));
    Inverted second = invert(separate(entry[1]), entry[1]);
    Shape first = separate(entry[2]);
    for (Entry const* const end = entry + entries.size(); entry != end; ++entry) {
      accumulate(third, entry[0]);
      third = evaluate(second);
      second = invert(first, entry[2]);
      first = separate(entry[3]);
    }
    close_row();
    return reader_.next_mask();
  }

 private:
  struct Inverted {
    Shape tile;
    typename Shape::template Parts<Vector<Real>> stiffness;
  };

  HWY_INLINE std::size_t block_of(Entry entry) const {
    return static_cast<std::uint32_t>(entry & block_bits_);
  }
  static HWY_INLINE bool opens_row(Entry entry) {
    return HWY_UNLIKELY((entry & ClusterList::opens_row) != 0);
  }

  HWY_INLINE Shape separate(Entry entry) { return reader_.read(entry, block_of(entry)); }

  /// From r^2 to sigma^2 / r^2, or zero out of range.
  HWY_INLINE Inverted invert(Shape const& tile, Entry entry) {
    if (opens_row(entry)) source_.open_row(block_of(entry) / Shape::blocks_per_cluster);
    Inverted next{tile, {}};
    for (int part = 0; part < Shape::parts; ++part) {
      auto const p = source_.at(block_of(entry), part);
      auto const r2 = tile.value[part];
      auto const in_range = hn::And(r2<p[Table::cutoff2], r2> p[Table::inner2]);
      next.tile.value[part] = hn::IfThenElseZero(in_range, p[Table::sigma2] / r2);
      next.stiffness[part] = p[Table::stiffness];
    }
    return next;
  }

  /// On to force over distance.
  HWY_INLINE Shape evaluate(Inverted const& inverted) const {
    using Pack = packed::Pack<Real>;
    Shape tile = inverted.tile;
    for (int part = 0; part < Shape::parts; ++part) {
      Pack const stiffness(source_.stiffness(inverted.stiffness[part]));
      tile.value[part] = packed::TwelveSix::force_over_r(stiffness, Pack(tile.value[part])).values;
    }
    return tile;
  }

  HWY_INLINE void accumulate(Shape const& tile, Entry entry) {
    if (opens_row(entry)) {
      close_row();
      row_ = block_of(entry) / Shape::blocks_per_cluster;
    }
    hn::FixedTag<Real, Shape::block_size> const d;
    Real* const x = Shape::locate(forces_, block_of(entry));
    for (int axis = 0; axis < 3; ++axis) {
      auto on_block = tile.value[0] * tile.separation[0][axis];
      on_row_[0][axis] += on_block;
      for (int part = 1; part < Shape::parts; ++part) {
        auto const force = tile.value[part] * tile.separation[part][axis];
        on_row_[part][axis] += force;
        on_block += force;
      }
      Real* const sum = x + axis * cluster_size;
      hn::Store(hn::Load(d, sum) - sum_of_blocks(on_block), d, sum);
    }
  }

  HWY_INLINE void close_row() {
    Tag<Real> const d;
    hn::FixedTag<Real, Shape::height> const column;
    for (int part = 0; part < Shape::parts; ++part) {
      for (int axis = 0; axis < 3; ++axis) {
        auto by_slot = on_row_[part][axis] + hn::Reverse2(d, on_row_[part][axis]);
        if constexpr (Shape::block_size == 4) by_slot += hn::Reverse4(d, by_slot);
        by_slot = permuted(by_slot, [](int k) { return k * Shape::block_size % lanes<Real>; });
        Real* const sum = &forces_[row_][axis][part * Shape::height];
        hn::Store(hn::Load(column, sum) + first_lanes<Shape::height>(by_slot), column, sum);
        on_row_[part][axis] = hn::Zero(d);
      }
    }
  }

  TileReader<Real> reader_;
  Source source_;
  ClusterOf<Real>* forces_;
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
