/// Drops the entries whose gap cannot have closed, given how far the row's cluster has moved and
/// how far anything has. It is exact, reads no positions, and makes a wide skin affordable.
class GapFilter {
 public:
  /// Calls `visit(LiveRows)` for one piece of the list after another.
  template <class Visit>
  void for_each_piece(ClusterList const& list, double const* moved2, double farthest,
                      Visit const& visit) {
    for (Index row = 0; row < list.rows();) {
      Index end = row + 1;
      while (end < list.rows() && list.row_starts[end] - list.row_starts[row] < piece_size) ++end;
      visit(filter(list, row, end, moved2, farthest));
      row = end;
    }
  }

 private:
  /// In entries: few enough that the live ones stay in the first-level cache.
  static constexpr std::size_t piece_size = 2048;

  LiveRows filter(ClusterList const& list, Index begin, Index end, double const* moved2,
                  double farthest) {
    using Entry = ClusterList::Entry;
    Tag<Entry> const d;
    std::size_t const* const starts = list.row_starts.data();
    Entry const* const entries = list.entries.data();
    double const ticks_per_length = list.ticks_per_length;
    int const gap_shift = list.gap_shift;
    auto const without_gap =
        splat(ClusterList::masked | ClusterList::opens_row | list.block_bits());

    live_.resize(starts[end] - starts[begin]);
    Entry* next = live_.data();
    for (Index row = begin; row < end; ++row) {
      auto const ticks = static_cast<Entry>((std::sqrt(moved2[row]) + farthest) * ticks_per_length);
      auto const limit = splat((ticks + 1) << gap_shift);
      for (std::size_t k = starts[row], last = starts[row + 1]; k < last; k += lanes<Entry>) {
        auto const entry = load(entries + k);
        auto const in_row = hn::Iota(d, 0) < splat(static_cast<Entry>(last - k));
        next += append(d, entry & without_gap, hn::And(entry < limit, in_row), next);
      }
    }
    std::fill_n(next, LiveRows::read_ahead, 0);
    return {{live_.data(), next}, list.block_bits()};
  }

  AlignedArray<ClusterList::Entry> live_;
};
