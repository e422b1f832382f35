// How the coordinates and forces of clusters lie in memory, in either precision.

/// A vector for each slot of a block, which is a cluster of floats or half a cluster of doubles.
/// Padded to a cache line, it is found by a shift, and x and y are one aligned load.
template <class T> struct alignas(64) Line {
  std::array<T, 4 * lanes_per_block<T>> values;

  HWY_INLINE T* along(int axis) { return &values[axis * lanes_per_block<T>]; }
  HWY_INLINE T const* along(int axis) const { return &values[axis * lanes_per_block<T>]; }
};
template <class T> constexpr int lines_per_cluster = cluster_size / lanes_per_block<T>;

/// One lane for each slot of a cluster.
template <class T> using ClusterTag = hn::FixedTag<T, cluster_size>;

template <class T>
HWY_INLINE hn::Vec<ClusterTag<T>> load_cluster(Line<T> const* lines, std::size_t cluster,
                                               int axis) {
  Line<T> const* const first = lines + cluster * lines_per_cluster<T>;
  return load_blocks(ClusterTag<T>(), [&](int k) DOPPIO_INLINED { return first[k].along(axis); });
}

template <class T>
HWY_INLINE void store_cluster(hn::Vec<ClusterTag<T>> values, Line<T>* lines, std::size_t cluster,
                              int axis) {
  BlockTag<T> const d;
  if constexpr (lines_per_cluster<T> == 1) {
    hn::Store(values, d, lines[cluster].along(axis));
  } else {
    hn::Store(hn::LowerHalf(values), d, lines[2 * cluster].along(axis));
    hn::Store(hn::UpperHalf(d, values), d, lines[2 * cluster + 1].along(axis));
  }
}

/// One way to fill the lines of a cluster: axis by axis for each block, which suits tiles.
struct Blocks {
  /// In values: the place of a slot's x, and the way from there to its y.
  template <class T> static std::uint32_t place_of(std::uint32_t slot) {
    return 4 * slot - 3 * (slot % lanes_per_block<T>);
  }
  template <class T> static constexpr int stride = lanes_per_block<T>;

  template <class T>
  static HWY_INLINE Xyz<hn::Vec<ClusterTag<T>>> load(Line<T> const* lines, std::size_t cluster) {
    return {load_cluster(lines, cluster, 0), load_cluster(lines, cluster, 1),
            load_cluster(lines, cluster, 2)};
  }
  template <class T>
  static HWY_INLINE void store(Xyz<hn::Vec<ClusterTag<T>>> const& values, Line<T>* lines,
                               std::size_t cluster) {
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis) store_cluster(values[axis], lines, cluster, axis);
  }
};

inline constexpr int record_size = 4;

/// The other way: x, y, z and a zero for each slot, which suits single pairs.
struct Records {
  template <class T> static std::uint32_t place_of(std::uint32_t slot) {
    return record_size * slot;
  }
  template <class T> static constexpr int stride = 1;

  template <class T>
  static HWY_INLINE Xyz<hn::Vec<ClusterTag<T>>> load(Line<T> const* lines, std::size_t cluster) {
    Xyz<hn::Vec<ClusterTag<T>>> values;
    hn::Vec<ClusterTag<T>> zeros;
    hn::LoadInterleaved4(ClusterTag<T>(), lines[cluster * lines_per_cluster<T>].values.data(),
                         values[0], values[1], values[2], zeros);
    return values;
  }
  template <class T>
  static HWY_INLINE void store(Xyz<hn::Vec<ClusterTag<T>>> const& values, Line<T>* lines,
                               std::size_t cluster) {
    ClusterTag<T> const d;
    hn::StoreInterleaved4(values[0], values[1], values[2], hn::Zero(d), d,
                          lines[cluster * lines_per_cluster<T>].values.data());
  }
};

template <class T> HWY_INLINE void clear(Line<T>* lines, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) {
    DOPPIO_UNROLLED
    for (int lane = 0; lane < 4 * lanes_per_block<T>; lane += lanes<T>) {
      store(hn::Zero(Tag<T>()), &lines[k].values[lane]);
    }
  }
}

/// In float the coordinates are fixed point and wrap with the layout's period, so that the
/// difference of two neighbours is as exact in a huge box as in a small one.
template <class Real>
using Coordinate = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, double>;

/// The length of one unit of a Coordinate.
template <class Real> double length_unit(ClusterLayout const& layout) {
  return std::is_same_v<Real, float> ? 0x1p-32 * layout.period() : 1;
}

/// `per_period` is the inverse of the layout's period.
template <class Real, class D>
HWY_INLINE auto to_coordinates(D d, hn::Vec<D> position, double per_period) {
  if constexpr (std::is_same_v<Real, double>) {
    return position;
  } else {
    auto const turns = position * hn::Set(d, per_period);
    // The sum has the fixed-point value in its low bits.
    auto const sum = (turns - hn::Round(turns)) + hn::Set(d, 0x1.8p20);
    auto const bits = hn::BitCast(hn::RebindToUnsigned<D>(), sum);
    return hn::BitCast(hn::Rebind<std::int32_t, D>(),
                       hn::TruncateTo(hn::Rebind<std::uint32_t, D>(), bits));
  }
}

template <class V> HWY_INLINE auto difference(V a, V b) {
  if constexpr (std::is_same_v<hn::TFromV<V>, double>) {
    return a - b;
  } else {
    return hn::ConvertTo(Tag<float>(), a - b);
  }
}
