// Any radial potential at nearly the speed of the fused loop. Most lanes of a tile are out of
// range, so the others are picked and evaluated side by side, and their factors put back for that
// loop.

/// Distances that share their potentials.
template <class Real> struct Distances {
  /// A formula is a long chain of dependent operations. Several vectors at once keep a core busy.
  using Wide = packed::Twin<packed::Twin<packed::Pack<Real>>>;
  static constexpr std::size_t width = sizeof(Wide) / sizeof(Real);
  static constexpr std::size_t capacity = 256;

  HWY_ALIGN std::array<Real, capacity> r2, factor;
  std::size_t size = 0;  ///< a multiple of `width`
};

template <class Formula, class Wide>
HWY_INLINE Wide force_of(Formula const& formula, Wide const& r) {
  if constexpr (requires { formula.force(r); }) {
    return formula.force(r);
  } else {
    return formula(r).force;
  }
}

/// Root and division are in here, where they overlap with the formula's other work.
template <class Real, class Formula>
HWY_NOINLINE void add_factors(Formula const formula, Real unit, Distances<Real>& distances) {
  using Wide = typename Distances<Real>::Wide;
  for (std::size_t k = 0, end = distances.size; k < end; k += Distances<Real>::width) {
    Wide const r = sqrt(Wide::load_from(&distances.r2[k])) * Wide(unit);
    Wide const force = select(r < Wide(formula.range()), force_of(formula, r), Wide(0));
    Wide const factor = select(force == Wide(0), force, force / r);
    (Wide::load_from(&distances.factor[k]) + factor).store_to(&distances.factor[k]);
  }
}

/// Force over distance for each lane of some tiles, in their order.
template <class Real> class TileFactors {
  using Shape = Tile<Real>;
  static constexpr int tile_size = cluster_size * Shape::block_size;

 public:
  /// The result lasts until the next call.
  Real const* operator()(LiveRows const live, ClusterList::Mask const* masks,
                         ClusterLayout const& layout, ClusterCopies<Real> const& copies,
                         PairGroups& groups, PairMatrix const& matrix) {
    values_.resize((live.entries.size() + LiveRows::read_ahead) * tile_size);
    places_.resize(values_.size());
    auto const unit = static_cast<Real>(length_unit<Real>(layout));
    if (matrix.classes() == 1) {
      std::size_t const count = pick<false>(live, masks, layout, copies, matrix.longest_range());
      evaluate(matrix(0, 0), {places_.data(), count}, unit);
      return values_.data();
    }
    first_.resize(values_.size());
    second_.resize(values_.size());
    std::size_t const count = pick<true>(live, masks, layout, copies, matrix.longest_range());
    for (auto const& group :
         groups.sort_places({{first_.data(), count}, {second_.data(), count}}, places_.data())) {
      evaluate(matrix(group.class_a, group.class_b), group.pairs.first, unit);
    }
    return values_.data();
  }

 private:
  /// Leaves r^2 in the lanes that are in range and zero in the others, and lists the former.
  template <bool with_slots>
  HWY_NOINLINE std::size_t pick(LiveRows const live, ClusterList::Mask const* masks,
                                ClusterLayout const& layout, ClusterCopies<Real> const& copies,
                                double cutoff) {
    hn::FixedTag<Index, 8> const d;
    double const limit = (cutoff + 1e-6 * layout.range()) / length_unit<Real>(layout);
    auto const limit2 = splat(static_cast<Real>(limit * limit));
    auto const in_row = [&](auto lane)
                            DOPPIO_INLINED { return hn::ShiftRight<Shape::block_size / 2>(lane); };
    auto start = hn::Zero(d);

    Real* values = values_.data();
    Index* const places = places_.data();
    Index* const first = first_.data();
    Index* const second = second_.data();
    std::size_t count = 0;
    TileReader<Real> reader(copies.coordinates(), masks);
    Index row = 0;
    typename Shape::template Parts<Vector<Real>>
        limits2{};  // zero for dummies, since two can be close
    for (ClusterList::Entry const entry : live.entries) {
      Index const block = entry & live.block_bits;
      if (HWY_UNLIKELY((entry & ClusterList::opens_row) != 0)) {
        row = block / Shape::blocks_per_cluster;
        for (int part = 0; part < Shape::parts; ++part) {
          int const used =
              std::max(layout.size_of(row) * Shape::block_size - part * lanes<Real>, 0);
          limits2[part] = hn::IfThenElseZero(hn::FirstN(Tag<Real>(), used), limit2);
        }
      }
      Shape tile;
      reader.read(entry, block, tile);
      std::uint32_t near = 0;
      DOPPIO_UNROLLED
      for (int part = 0; part < Shape::parts; ++part, values += lanes<Real>) {
        auto const is_near = tile.value[part] < limits2[part];
        store(hn::IfThenElseZero(is_near, tile.value[part]), values);
        near |= bits_of_mask(Tag<Real>(), is_near) << (part * lanes<Real>);
      }
      DOPPIO_UNROLLED
      for (int k = 0; k < tile_size; k += 8) {
        std::uint32_t const byte = near >> k & 0xFFU;
        auto const lane = hn::PromoteTo(d, hn::LoadU(hn::FixedTag<std::uint8_t, 8>(),
                                                     places_of_bits[byte].data())) +
                          hn::Set(d, k);
        hn::StoreU(start + lane, d, places + count);
        if constexpr (with_slots) {
          hn::StoreU(in_row(lane) + hn::Set(d, row * cluster_size), d, first + count);
          hn::StoreU(
              (lane & hn::Set(d, Shape::block_size - 1)) + hn::Set(d, block * Shape::block_size), d,
              second + count);
        }
        count += hwy::PopCount(byte);
      }
      start += hn::Set(d, tile_size);
    }
    return count;
  }

  /// Replaces r^2 by the factor at these places.
  void evaluate(PairMatrix::Entry const& entry, std::span<Index const> places, Real unit) {
    constexpr std::size_t width = Distances<Real>::width;
    Real* const values = values_.data();
    Distances<Real> batch;
    while (!places.empty()) {
      std::size_t const count = std::min(places.size(), batch.capacity);
      batch.size = (count + width - 1) / width * width;
      HWY_UNROLL(4)
      for (std::size_t k = 0; k < count; ++k) batch.r2[k] = values[places[k]];
      std::fill(batch.r2.begin() + count, batch.r2.begin() + batch.size, batch.r2[0]);
      std::fill_n(batch.factor.begin(), batch.size, 0);
      for (PairPotential const& potential : entry.potentials) {
        packed::visit_twin<packed::PairPotential>(
            potential, [&]<class Formula>(Formula const& formula) DOPPIO_INLINED {
              if constexpr (is_radial<Formula>) add_factors(formula, unit, batch);
            });
      }
      HWY_UNROLL(4)
      for (std::size_t k = 0; k < count; ++k) values[places[k]] = batch.factor[k];
      places = places.subspan(count);
    }
  }

  AlignedArray<Real> values_;
  AlignedArray<Index> places_, first_, second_;
};
