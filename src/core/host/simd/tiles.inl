// How the pairs between a cluster and a block lie in vectors, in either precision.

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

/// A tile takes `parts` vectors. In part p, lane `i * block_size + j` pairs slot `p * height + i`
/// of the row's cluster with slot j of the block.
template <class Real> struct Tile {
  static constexpr int block_size = lanes_per_block<Real>;
  static constexpr int blocks_per_cluster = cluster_size / block_size;
  static constexpr int height = lanes<Real> / block_size;
  static constexpr int parts = cluster_size / height;

  template <class V> using Parts = std::array<V, parts>;

  /// The x values of a block. Those of y and z follow at strides of `cluster_size`.
  template <class Clusters> static HWY_INLINE auto* locate(Clusters* clusters, std::size_t block) {
    std::size_t const slot = block * block_size;
    return clusters->front().data() + (3 * slot - 2 * (slot % cluster_size));
  }

  Parts<Xyz<Vector<Real>>> separation;  ///< from the block to the row
  Parts<Vector<Real>> value;            ///< r^2 at first
};

/// Turns the entries of a list, in their order, into tiles. Masked pairs are infinitely far apart.
template <class Real> class TileReader {
  using Shape = Tile<Real>;
  using Coordinates = ClusterOf<Coordinate<Real>>;

 public:
  HWY_INLINE TileReader(Coordinates const* coordinates, ClusterList::Mask const* masks)
      : coordinates_(coordinates), masks_(masks), row_{} {}

  HWY_INLINE Shape read(ClusterList::Entry entry, std::size_t block) {
    if (HWY_LIKELY(entry >= 0)) return separate(block);
    if ((entry & ClusterList::opens_row) != 0) open_row(block / Shape::blocks_per_cluster);
    Shape tile = separate(block);
    unsigned const mask = *masks_++;
    for (int part = 0; part < Shape::parts; ++part) {
      auto const interacts = mask_from_bits(Tag<Real>(), mask >> (part * lanes<Real>));
      tile.value[part] = hn::IfThenElse(interacts, tile.value[part], hn::Inf(Tag<Real>()));
    }
    return tile;
  }

  HWY_INLINE ClusterList::Mask const* next_mask() const { return masks_; }

 private:
  HWY_INLINE void open_row(std::size_t cluster) {
    for (int part = 0; part < Shape::parts; ++part) {
      for (int axis = 0; axis < 3; ++axis) {
        row_[part][axis] = permuted(load(&coordinates_[cluster][axis][part * Shape::height]),
                                    [](int lane) { return lane / Shape::block_size; });
      }
    }
  }

  HWY_INLINE Shape separate(std::size_t block) const {
    auto const* const x = Shape::locate(coordinates_, block);
    Shape tile;
    for (int part = 0; part < Shape::parts; ++part) {
      for (int axis = 0; axis < 3; ++axis) {
        auto const other = hn::LoadDup128(Tag<Coordinate<Real>>(), x + axis * cluster_size);
        tile.separation[part][axis] = difference(row_[part][axis], other);
      }
      tile.value[part] = squared_length(tile.separation[part]);
    }
    return tile;
  }

  Coordinates const* coordinates_;
  ClusterList::Mask const* masks_;
  typename Shape::template Parts<Xyz<Vector<Coordinate<Real>>>> row_;
};
