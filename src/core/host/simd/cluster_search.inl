/// Fills a ClusterList. For each cluster it collects candidates from the windows on the stacks
/// around it, measures their distances in float, and keeps the blocks that are within range.
template <int block_size> class ClusterSearch {
  static constexpr int blocks_per_cluster = cluster_size / block_size;
  static constexpr int width = lanes<float>;

 public:
  void operator()(ClusterLayout const& layout, double cutoff, ClusterList& list) {
    list.reset(layout, block_size, cutoff);
    copy_built_positions<float>(layout, coordinates_);
    ColumnWindows windows(layout);
    for (auto const& stack : layout.owned_stacks()) {
      windows.move_to(stack);
      for (Index cluster = stack.begin; cluster < stack.end; ++cluster) {
        Index const height = stack.heights + (cluster - stack.begin);
        std::size_t const count = collect(layout, windows.up_to(layout.tops()[height]), height);
        measure(cluster, layout.size_of(cluster), count);
        add_row(layout, cutoff, cluster, count, list);
      }
    }
  }

 private:
  /// The first place from `from` on at which `heights` reaches `level`.
  static HWY_INLINE Index climb(double const* heights, Index from, double level) {
    Tag<double> const d;
    while (true) {
      auto const reached = load(heights + from) >= splat(level);
      if (HWY_LIKELY(!hn::AllFalse(d, reached))) {
        return from + static_cast<Index>(hn::FindKnownFirstTrue(d, reached));
      }
      from += lanes<double>;
    }
  }

  /// Slides the windows up to the cluster at `height`, and returns the number of blocks in them.
  HWY_INLINE std::size_t collect(ClusterLayout const& layout, std::span<Window> windows,
                                 Index height) {
    constexpr int at_once = 8 * blocks_per_cluster;  // enough for most windows, to spare a branch
    double const* const bottoms = layout.bottoms();
    double const* const tops = layout.tops();
    double const bottom = bottoms[height];
    double const top = tops[height];
    windows.front().begin = height + 1;
    std::size_t most = at_once + 2 * width;
    for (Window& window : windows) {
      window.begin = climb(tops, window.begin, bottom - window.reach);
      window.end = std::max(window.begin, climb(bottoms, window.end, top + window.reach));
      most += static_cast<std::size_t>(window.end - window.begin) * blocks_per_cluster;
    }
    if (most > candidates_.size()) {
      candidates_.resize(most);
      distances2_.resize(most * block_size);
    }

    Index* const first = candidates_.data();
    Index* next = first;
    for (Window const& window : windows) {
      Index const count = (window.end - window.begin) * blocks_per_cluster;
      auto blocks = hn::Iota(Tag<Index>(), 0) +
                    splat((window.begin + window.to_cluster) * blocks_per_cluster);
      for (Index k = 0; k < at_once || k < count; k += width, blocks += splat(width)) {
        store(blocks, next + k);
      }
      next += count;
    }
    store(splat(0), next);  // the last vector needs clusters that exist
    return next - first;
  }

  /// Finds the least r^2 between the cluster and each slot of the candidates. With c and p taken
  /// from the cluster's first particle, r^2 = c^2 + p^2 - 2 c p costs three operations for each p.
  HWY_INLINE void measure(Index cluster, int members, std::size_t count) {
    auto const* const coordinates = coordinates_.data();
    Xyz<Vector<std::int32_t>> origin;
    for (int axis = 0; axis < 3; ++axis) origin[axis] = splat(coordinates[cluster].along(axis)[0]);
    std::array<Xyz<Vector<float>>, cluster_size - 1> minus_2p;
    std::array<Vector<float>, cluster_size - 1> p2;
    for (int k = 0; k < cluster_size - 1; ++k) {
      int const member = std::min(k + 1, members - 1);
      Xyz<Vector<float>> p;
      for (int axis = 0; axis < 3; ++axis) {
        p[axis] = difference(splat(coordinates[cluster].along(axis)[member]), origin[axis]);
        minus_2p[k][axis] = splat(-2.0F) * p[axis];
      }
      p2[k] = squared_length(p);
    }

    Index const* const candidates = candidates_.data();
    float* const distances2 = distances2_.data();
    for (std::size_t b = 0; b < count; b += width / block_size) {
      std::array<Line<std::int32_t> const*, width / cluster_size> lines{};
      for (std::size_t k = 0; k < lines.size(); ++k) {
        auto const block = static_cast<std::uint32_t>(candidates[b + k * blocks_per_cluster]);
        lines[k] = coordinates + block / blocks_per_cluster;
      }
      Xyz<Vector<float>> c;
      for (int axis = 0; axis < 3; ++axis) {
        auto const address = [&](int k) DOPPIO_INLINED { return lines[k]->along(axis); };
        c[axis] = difference(load_blocks(Tag<std::int32_t>(), address), origin[axis]);
      }
      auto least = splat(0.0F);
      for (int k = 0; k < cluster_size - 1; ++k) {
        auto sum = p2[k];
        for (int axis = 0; axis < 3; ++axis) sum = hn::MulAdd(c[axis], minus_2p[k][axis], sum);
        least = hn::Min(least, sum);
      }
      for (int axis = 0; axis < 3; ++axis) least = hn::MulAdd(c[axis], c[axis], least);
      store(least, distances2 + b * block_size);
    }
  }

  /// Lane k is the least of the k-th run of `run` values.
  template <int run> static HWY_INLINE Vector<float> least_of_runs(float const* values) {
    if constexpr (run == 1) {
      return load(values);
    } else {
      Tag<float> const d;
      auto const low = least_of_runs<run / 2>(values);
      auto const high = least_of_runs<run / 2>(values + run / 2 * width);
      return hn::Min(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
    }
  }

  HWY_INLINE void add_row(ClusterLayout const& layout, double cutoff, Index cluster,
                          std::size_t count, ClusterList& list) const {
    Tag<Index> const d;
    double const unit = length_unit<float>(layout);
    auto const in_units = [&](double length) { return static_cast<float>(length / unit); };
    float const range2 = in_units(layout.range()) * in_units(layout.range());
    // The terms of r^2 reach 100 range^2, and float rounds their sum some ten times.
    auto const rounding = splat(1e-4F * range2);
    auto const from = splat(in_units(cutoff));
    auto const ticks_per_unit = splat(static_cast<float>(list.ticks_per_length * unit));
    int const gap_shift = list.gap_shift;

    list.entries.resize(list.row_starts.back() + blocks_per_cluster + count + width);
    ClusterList::Entry* next = &list.entries[list.row_starts.back()];
    for (int k = 0; k < blocks_per_cluster; ++k) *next++ = cluster * blocks_per_cluster + k;
    Index const* const candidates = candidates_.data();
    float const* const distances2 = distances2_.data();
    for (std::size_t b = 0; b < count; b += width) {
      auto const r2 = least_of_runs<block_size>(distances2 + b * block_size) - rounding;
      auto const beyond = hn::Max(hn::Sqrt(hn::Max(r2, splat(0.0F))) - from, splat(0.0F));
      auto const gap = hn::ShiftLeftSame(hn::ConvertTo(d, beyond * ticks_per_unit), gap_shift);
      auto const near = hn::And(hn::RebindMask(d, r2 < splat(range2)), hn::FirstN(d, count - b));
      next += append(d, load(candidates + b) | gap, near, next);
    }
    store(splat(ClusterList::padding), next);
    list.row_starts.push_back(hwy::RoundUpTo(next - list.entries.data(), width));
  }

  AlignedArray<Line<std::int32_t>> coordinates_;
  AlignedArray<Index> candidates_;  ///< blocks, in whole clusters
  AlignedArray<float> distances2_;  ///< for each of their slots
};
