// With a short cutoff, or in a dilute system, few of a tile's pairs are ever in range. They are
// then taken out of their tiles, and are *loose*.

/// A pair is two places in arrays of Records, counted in values.
struct LoosePairs {
  Index* first;
  Index* second;
  std::size_t size;
};

/// The pairs of a ClusterList that were within its range at the build, with a gap for each.
///
/// From its highest bit down, an entry has a zero, the gap, the slot of the second particle, and
/// two bits for the first one's place in the row's cluster. The gap counts ticks of r^2 beyond the
/// cutoff, which needs no root. Rows are whole vectors.
template <class Real> class LooseList {
  using Entry = std::int32_t;
  using Shape = Tile<Real>;
  static_assert(cluster_size == 4 && record_size == 4);

 public:
  /// Whether loose pairs are faster than these tiles, and take not much more memory.
  static bool suits(ClusterLayout const& layout, ClusterList const& list) {
    // In double a liquid passes the first limit at a cutoff of about 1.4 spacings. Tiles of float
    // cost half as much, and lose only in a gas.
    constexpr std::size_t touching_per_row = Shape::block_size == 2 ? 10 : 3;
    constexpr std::size_t entries_per_row = 256 / Shape::block_size;
    std::size_t const rows = list.rows();
    if (list.row_starts.back() > entries_per_row * rows || shift_for(layout) > 28) return false;
    auto const first_tick = splat<Entry>(1 << list.gap_shift);
    std::size_t touching = 0;
    for (std::size_t k = 0; k < list.row_starts.back(); k += lanes<Entry>)
      touching += hn::CountTrue(Tag<Entry>(), load(&list.entries[k]) < first_tick);
    return touching <= touching_per_row * rows;
  }

  /// `copies` have the positions at the build.
  void build(ClusterLayout const& layout, ClusterList const& list,
             ClusterCopies<Real> const& copies, double cutoff) {
    cutoff_ = cutoff;
    gap_shift_ = shift_for(layout);
    // The highest value is kept for the padding, and the one below it for the limit of a filter.
    int const ticks = (1 << (31 - gap_shift_)) - 3;
    double const range2 = layout.range() * layout.range();
    ticks_per_area_ = (ticks - 1) / std::max(range2 - cutoff * cutoff, 1e-2 * range2);

    hn::Rebind<Entry, Tag<Real>> const d;
    double const unit = length_unit<Real>(layout);
    auto const scale = splat(static_cast<Real>(ticks_per_area_ * unit * unit));
    // Float's rounding must not make a gap look wider.
    auto const from = splat(static_cast<Real>(ticks_per_area_ * (cutoff * cutoff + 1e-6 * range2)));
    auto const beyond_range = splat(static_cast<Real>(ticks));
    auto const lane = hn::Iota(d, 0);
    auto const in_tile = hn::ShiftLeft<2>(lane & hn::Set(d, Shape::block_size - 1)) |
                         hn::ShiftRight<Shape::block_size / 2>(lane);
    int const gap_shift = gap_shift_;
    Entry const block_bits = list.block_bits();

    TileReader<Real> reader(copies.coordinates(), list.masks.data());
    std::size_t size = 0;
    rows_.clear();
    for (Index row = 0; row < list.rows(); ++row) {
      std::span const tiles(&list.entries[list.row_starts[row]],
                            &list.entries[list.row_starts[row + 1]]);
      entries_.resize(size + tiles.size() * cluster_size * Shape::block_size);
      Entry* const entries = entries_.data();
      // Two dummies can be close.
      unsigned const particles = (1U << (layout.size_of(row) * Shape::block_size)) - 1;
      for (ClusterList::Entry const listed : tiles) {
        if (listed == ClusterList::padding) break;
        Index const block = listed & block_bits;
        Shape tile;
        reader.read(listed, block, tile);
        auto const slots = in_tile + hn::Set(d, block * Shape::block_size * record_size);
        DOPPIO_UNROLLED
        for (int part = 0; part < Shape::parts; ++part) {
          auto const gap = hn::MulSub(tile.value[part], scale, from);
          auto const near =
              bits_of_mask(Tag<Real>(), gap < beyond_range) & (particles >> (part * lanes<Real>));
          auto const entry = hn::ShiftLeftSame(truncated(hn::ZeroIfNegative(gap)), gap_shift) +
                             (slots + hn::Set(d, part * Shape::height));
          size += append_bits(d, entry, near, entries + size);
        }
      }
      store(splat(INT32_MAX), entries + size);
      size = hwy::RoundUpTo(size, lanes<Entry>);
      entries_.resize(size);
      while (rows_.size() < size / lanes<Entry>) rows_.push_back(row);
    }
  }

  /// As GapFilter. `visit(LoosePairs)` may overwrite them, and the vector that follows.
  template <class Visit>
  void for_each_piece(std::span<double const> moved2, double farthest, Visit const& visit) {
    set_gap_limits(
        limits_, moved2, farthest, gap_shift_,
        [cutoff = cutoff_, per_area = ticks_per_area_](Vector<double> closed)
            DOPPIO_INLINED { return closed * (closed + splat(2 * cutoff)) * splat(per_area); });
    for (std::size_t begin = 0; begin < rows_.size(); begin += vectors_per_piece)
      visit(filter(begin, std::min(begin + vectors_per_piece, rows_.size())));
  }

 private:
  static constexpr std::size_t vectors_per_piece = 1024 / lanes<Entry>;

  static int shift_for(ClusterLayout const& layout) {
    auto const places = static_cast<std::size_t>(layout.clusters()) * cluster_size * record_size;
    return std::max(23, static_cast<int>(std::bit_width(places)));
  }

  static HWY_INLINE auto truncated(Vector<Real> values) {
    if constexpr (std::is_same_v<Real, double>) {
      return hn::DemoteTo(hn::Rebind<Entry, Tag<Real>>(), values);
    } else {
      return hn::ConvertTo(Tag<Entry>(), values);
    }
  }

  HWY_NOINLINE LoosePairs filter(std::size_t begin, std::size_t end) {
    Tag<Entry> const d;
    Entry const* const entries = entries_.data();
    Entry const* const limits = limits_.data();
    Index const* const rows = rows_.data();
    auto const slot_bits = splat((1 << gap_shift_) - record_size);
    std::size_t const last = rows_.size() - 1;
    LoosePairs live{first_.data(), second_.data(), 0};
    for (std::size_t k = begin; k < end; ++k) {
      // The next piece arrives while this one is worked on.
      __builtin_prefetch(entries + std::min(k + vectors_per_piece, last) * lanes<Entry>);
      auto const all = load(entries + k * lanes<Entry>);
      auto const keep = bits_of_mask(d, all < splat(limits[rows[k]]));
      auto const kept = compressed(d, all, keep);
      auto const in_row = hn::ShiftLeft<2>(kept & splat(cluster_size - 1));
      store(splat(rows[k] * cluster_size * record_size) + in_row, live.first + live.size);
      store(kept & slot_bits, live.second + live.size);
      live.size += hwy::PopCount(keep);
    }
    return live;
  }

  double cutoff_ = 0, ticks_per_area_ = 0;
  int gap_shift_ = 0;
  AlignedArray<Entry> entries_;
  std::vector<Index> rows_;     ///< by vector of entries
  AlignedArray<Entry> limits_;  ///< by row: the lowest entry that is still too far
  AlignedArray<Index> first_{vectors_per_piece * lanes<Entry>}, second_{first_.size()};
};
