/// A tile takes `parts` vectors. In part p, lane `i * block_size + j` pairs slot `p * height + i`
/// of the row's cluster with slot j of the block.
template <class Real> struct Tile {
  static constexpr int block_size = lanes_per_block<Real>;
  static constexpr int blocks_per_cluster = cluster_size / block_size;
  static constexpr int height = lanes<Real> / block_size;
  static constexpr int parts = cluster_size / height;

  template <class V> using Parts = std::array<V, parts>;

  Parts<Xyz<Vector<Real>>> separation;  ///< from the row to the block
  Parts<Vector<Real>> value;            ///< r^2 at first
};

/// Turns the entries of a list, in their order, into tiles. Masked pairs are infinitely far apart.
template <class Real> class TileReader {
  using Shape = Tile<Real>;
  using Coordinates = Line<Coordinate<Real>>;

 public:
  HWY_INLINE TileReader(Coordinates const* coordinates, ClusterList::Mask const* masks)
      : coordinates_(coordinates), masks_(masks) {
    open_row(0);
  }

  HWY_INLINE void read(ClusterList::Entry entry, std::size_t block, Shape& tile) {
    if (HWY_LIKELY(entry >= 0)) {
      separate(block, tile);
      return;
    }
    if ((entry & ClusterList::opens_row) != 0) open_row(block / Shape::blocks_per_cluster);
    separate(block, tile);
    unsigned const mask = *masks_++;
    DOPPIO_UNROLLED
    for (int part = 0; part < Shape::parts; ++part) {
      auto const interacts = mask_from_bits(Tag<Real>(), mask >> (part * lanes<Real>));
      tile.value[part] = hn::IfThenElse(interacts, tile.value[part], hn::Inf(Tag<Real>()));
    }
  }

  HWY_INLINE ClusterList::Mask const* next_mask() const { return masks_; }

 private:
  HWY_INLINE void open_row(std::size_t cluster) {
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis) {
      auto const slots = widened(load_cluster(coordinates_, cluster, axis));
      DOPPIO_UNROLLED
      for (int part = 0; part < Shape::parts; ++part) {
        row_[part][axis] = permuted(
            slots, [part](int lane) { return part * Shape::height + lane / Shape::block_size; });
      }
    }
  }

  HWY_INLINE void separate(std::size_t block, Shape& tile) const {
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis) {
      auto const other = hn::LoadDup128(Tag<Coordinate<Real>>(), coordinates_[block].along(axis));
      DOPPIO_UNROLLED
      for (int part = 0; part < Shape::parts; ++part) {
        tile.separation[part][axis] = difference(other, row_[part][axis]);
      }
    }
    DOPPIO_UNROLLED
    for (int part = 0; part < Shape::parts; ++part) {
      tile.value[part] = squared_length(tile.separation[part]);
    }
  }

  Coordinates const* coordinates_;
  ClusterList::Mask const* masks_;
  typename Shape::template Parts<Xyz<Vector<Coordinate<Real>>>> row_;
};
