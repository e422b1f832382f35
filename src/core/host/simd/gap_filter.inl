/// Drops the entries whose gap cannot have closed, given how far the row's cluster has moved and
/// how far anything has. It is exact, reads no positions, and makes a wide skin affordable.
class GapFilter {
  using Entry = ClusterList::Entry;

 public:
  /// Calls `visit(LiveRows)` for one piece of the list after another.
  template <class Visit>
  void for_each_piece(ClusterList const& list, std::span<double const> moved2, double farthest,
                      Visit const& visit) {
    set_limits(list, moved2.data(), farthest);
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

  void set_limits(ClusterList const& list, double const* moved2, double farthest) {
    hn::Rebind<Entry, Tag<double>> const d;
    limits_.resize(list.rows());
    Entry* const limits = limits_.data();
    auto const ticks_per_length = splat(list.ticks_per_length);
    int const gap_shift = list.gap_shift;
    for (std::size_t row = 0, end = limits_.size(); row < end; row += lanes<double>) {
      auto const ticks = (hn::Sqrt(load(moved2 + row)) + splat(farthest)) * ticks_per_length;
      auto const above = hn::DemoteTo(d, ticks) + hn::Set(d, 1);
      hn::StoreU(hn::ShiftLeftSame(above, gap_shift), d, limits + row);
    }
  }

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
