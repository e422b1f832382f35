/// Pairs or bonds that share their potentials, side by side in double. Past `size`, the lanes of
/// the last vector hold zero.
struct Batch {
  static constexpr std::size_t capacity = 128;
  using Values = std::array<double, capacity + lanes<double>>;

  HWY_ALIGN Xyz<Values> separation;
  HWY_ALIGN Values energy;
  HWY_ALIGN Values factor;  ///< force over distance
  std::size_t size = 0;

  /// `separation_of(k)` gives a Vec3d.
  template <class Separation> HWY_INLINE void fill(std::size_t count, Separation separation_of) {
    size = count;
    for (std::size_t k = 0; k < count; ++k) {
      Vec3d const d = separation_of(k);
      for (int axis = 0; axis < 3; ++axis) separation[axis][k] = d[axis];
    }
    for (Values& values : separation) store(splat(0.0), &values[count]);
  }

  HWY_INLINE Xyz<Vector<double>> separations_at(std::size_t k) const {
    return {load(&separation[0][k]), load(&separation[1][k]), load(&separation[2][k])};
  }
  HWY_INLINE auto used_at(std::size_t k) const { return hn::FirstN(Tag<double>(), size - k); }

  /// On the first of the two particles.
  HWY_INLINE Vec3d force(std::size_t k) const {
    return factor[k] * Vec3d{separation[0][k], separation[1][k], separation[2][k]};
  }

  void add_to(Measurement& measurement, std::size_t term) const {
    if (measurement.quantity() == Quantity::energy) {
      auto sum = splat(0.0);
      for (std::size_t k = 0; k < size; k += lanes<double>) sum += load(&energy[k]);
      measurement[term][0] += total(sum);
      return;
    }
    for (int row = 0; row < 3; ++row) {
      for (int col = row; col < 3; ++col) {
        double const sum = virial(row, col);
        measurement[term][3 * row + col] += sum;
        if (col != row) measurement[term][3 * col + row] += sum;
      }
    }
  }

 private:
  static HWY_INLINE double total(Vector<double> v) {
    return hn::GetLane(hn::SumOfLanes(Tag<double>(), v));
  }

  HWY_INLINE double virial(int row, int col) const {
    auto sum = splat(0.0);
    for (std::size_t k = 0; k < size; k += lanes<double>) {
      sum += load(&factor[k]) * (load(&separation[row][k]) * load(&separation[col][k]));
    }
    return total(sum);
  }
};
