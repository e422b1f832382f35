/// By row: the lowest entry whose gap cannot have closed. `to_ticks` takes the distance by which
/// the row's particles and any other can have come closer.
template <class Entry, class ToTicks>
void set_gap_limits(AlignedArray<Entry>& limits, std::span<double const> moved2, double farthest,
                    int gap_shift, ToTicks to_ticks) {
  hn::Rebind<Entry, Tag<double>> const d;
  limits.resize(moved2.size());
  Entry* const to = limits.data();
  for (std::size_t row = 0; row < moved2.size(); row += lanes<double>) {
    auto const ticks = to_ticks(hn::Sqrt(load(&moved2[row])) + splat(farthest));
    hn::StoreU(hn::ShiftLeftSame(hn::DemoteTo(d, ticks) + hn::Set(d, 1), gap_shift), d, to + row);
  }
}

/// Drops the entries whose gap cannot have closed, given how far the row's cluster has moved and
/// how far anything has. It is exact, reads no positions, and makes a wide skin affordable.
class GapFilter {
  using Entry = ClusterList::Entry;

 public:
  /// Calls `visit(LiveRows)` for one piece of the list after another.
  template <class Visit>
  void for_each_piece(ClusterList const& list, std::span<double const> moved2, double farthest,
                      Visit const& visit) {
    set_gap_limits(limits_, moved2, farthest, list.gap_shift,
                   [per_length = list.ticks_per_length](Vector<double> closed)
                       DOPPIO_INLINED { return closed * splat(per_length); });
    std::span const starts(list.row_starts);
    for (auto row = starts.begin(); row != starts.end() - 1;) {
      auto const end = std::lower_bound(row, starts.end() - 1, *row + piece_size);
      visit(filter(list, *row, *end, &limits_[row - starts.begin()]));
      row = end;
    }
  }

 private:
  /// In entries: few enough that the live ones stay in the first-level cache.
  static constexpr std::size_t piece_size = 4096;

  /// Rows are whole vectors, so one loop runs through them all with no branch to mispredict.
  LiveRows filter(ClusterList const& list, std::size_t begin, std::size_t end,
                  Entry const* limits) {
    Entry const* const entries = list.entries.data();
    live_.resize(end - begin);
    Entry* next = live_.data();
    std::ptrdiff_t row = -1;
    for (std::size_t k = begin; k < end; k += lanes<Entry>) {
      row += (entries[k] & ClusterList::opens_row) != 0 ? 1 : 0;
      auto const entry = load(entries + k);
      next += append(Tag<Entry>(), entry, entry < splat(limits[row]), next);
    }
    std::fill_n(next, LiveRows::read_ahead, 0);
    return {{live_.data(), next}, list.block_bits()};
  }

  AlignedArray<Entry> limits_;  ///< by row: the lowest entry that is still too far
  AlignedArray<Entry> live_;
};
