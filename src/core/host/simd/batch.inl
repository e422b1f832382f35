using PointTag = hn::FixedTag<double, 4>;

HWY_INLINE hn::Vec<PointTag> load(Point const& point) {
  return hn::Load(PointTag(), point.values.data());
}
HWY_INLINE void store(hn::Vec<PointTag> values, Point& point) {
  hn::Store(values, PointTag(), point.values.data());
}

/// The components of as many points as a vector has lanes.
HWY_INLINE Xyz<Vector<double>> load_components(Point const* points) {
  Tag<double> const d;
  // Block k of a vector holds half of point 2k, or of point 2k + 1.
  auto const halves = [&](int parity, int first) DOPPIO_INLINED {
    return load_blocks(d,
                       [&](int k) DOPPIO_INLINED { return &points[2 * k + parity].values[first]; });
  };
  auto const even = halves(0, 0);
  auto const odd = halves(1, 0);
  return {hn::InterleaveLower(d, even, odd), hn::InterleaveUpper(d, even, odd),
          hn::InterleaveLower(d, halves(0, 2), halves(1, 2))};
}

/// Pairs or bonds that share their potentials, side by side in double. Past `size`, the lanes of
/// the last vector hold zero.
struct Batch {
  static constexpr std::size_t capacity = 128;
  using Values = std::array<double, capacity>;

  std::array<Point, capacity> separation;  ///< from the second particle to the first
  HWY_ALIGN Values distance;
  HWY_ALIGN Values energy;
  HWY_ALIGN Values factor;  ///< force over distance
  std::size_t size = 0;

  /// A periodic image is a point of its own.
  HWY_INLINE void fill(IndexPairs const pairs, Point const* positions) {
    size = pairs.size();
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      store(load(positions[pairs.first[k]]) - load(positions[pairs.second[k]]), separation[k]);
    }
    for (std::size_t k = pairs.size(); k % lanes<double> != 0; ++k) separation[k] = {};
    for (std::size_t k = 0; k < pairs.size(); k += lanes<double>) {
      store(hn::Sqrt(squared_length(load_components(&separation[k]))), &distance[k]);
    }
  }

  HWY_INLINE auto used_at(std::size_t k) const { return hn::FirstN(Tag<double>(), size - k); }

  HWY_INLINE void add_forces(IndexPairs const pairs, Point* sums) const {
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      auto const force = hn::Set(PointTag(), factor[k]) * load(separation[k]);
      Point& first = sums[pairs.first[k]];
      Point& second = sums[pairs.second[k]];
      store(load(first) + force, first);
      store(load(second) - force, second);
    }
  }

  void add_to(Measurement& measurement, std::size_t term) const {
    if (measurement.quantity() == Quantity::energy) {
      measurement[term][0] += total_energy();
    } else {
      add_virial(measurement[term]);
    }
  }

 private:
  static HWY_INLINE double total(Vector<double> v) {
    return hn::GetLane(hn::SumOfLanes(Tag<double>(), v));
  }

  HWY_INLINE double total_energy() const {
    auto sum = splat(0.0);
    for (std::size_t k = 0; k < size; k += lanes<double>) sum += load(&energy[k]);
    return total(sum);
  }

  HWY_INLINE void add_virial(std::span<double> tensor) const {
    Xyz<Vector<double>> diagonal{splat(0.0), splat(0.0), splat(0.0)};
    Xyz<Vector<double>> with_next = diagonal;  // xy, yz, zx
    for (std::size_t k = 0; k < size; k += lanes<double>) {
      auto const d = load_components(&separation[k]);
      DOPPIO_UNROLLED
      for (int axis = 0; axis < 3; ++axis) {
        auto const force = load(&factor[k]) * d[axis];
        diagonal[axis] += force * d[axis];
        with_next[axis] += force * d[(axis + 1) % 3];
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      int const next = (axis + 1) % 3;
      tensor[3 * axis + axis] += total(diagonal[axis]);
      tensor[3 * axis + next] += total(with_next[axis]);
      tensor[3 * next + axis] += total(with_next[axis]);
    }
  }
};
