/// The positions at the build, dummies included.
template <class Real, class Format = Blocks>
void copy_built_positions(ClusterLayout const& layout,
                          AlignedArray<Line<Coordinate<Real>>>& coordinates) {
  ClusterTag<double> const d;
  std::size_t const clusters = layout.clusters();
  coordinates.resize(clusters * lines_per_cluster<Real>);
  double const per_period = 1 / layout.period();
  auto const* const from = layout.built_at();
  auto* const to = coordinates.data();
  for (std::size_t c = 0; c < clusters; ++c) {
    Xyz<hn::Vec<ClusterTag<Coordinate<Real>>>> values;
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis)
      values[axis] = to_coordinates<Real>(d, hn::Load(d, from[c][axis].data()), per_period);
    Format::store(values, to, c);
  }
}

/// Coordinates and forces by cluster, and their way from and to the columns of the particles.
template <class Real, class Format = Blocks> class ClusterCopies {
  static constexpr int stride = Format::template stride<Real>;

 public:
  explicit ClusterCopies(ClusterLayout const& layout) : layout_(layout) {}

  Line<Coordinate<Real>> const* coordinates() const { return coordinates_.data(); }
  /// Zero, except while they are being summed.
  Line<Real>* forces() { return forces_.data(); }
  /// By owned cluster: the square of the farthest that a member is from its place at the build.
  std::span<double const> moved2() const { return {moved2_.data(), moved2_.size()}; }

  /// After the layout has changed.
  void reset() {
    copy_built_positions<Real, Format>(layout_, coordinates_);
    forces_.resize(coordinates_.size());
    moved2_.resize(layout_.owned_clusters());
    std::ranges::fill(moved2_, 0);
    ghost_offsets_.resize(layout_.ghost_slots().size());
    std::ranges::transform(layout_.ghost_slots(), ghost_offsets_.begin(),
                           [](Index slot) { return Format::template place_of<Real>(slot); });
  }

  /// Returns the farthest that a particle has moved.
  double follow_owned(Particles const& owned) {
    ClusterTag<double> const d;
    auto const position = owned.read(column::position);
    auto const firsts = layout_.firsts();
    auto const* const built_at = layout_.built_at();
    auto* const coordinates = coordinates_.data();
    double* const moved2 = moved2_.data();
    double const per_period = 1 / layout_.period();
    auto farthest2 = hn::Zero(d);
    for (std::size_t c = 0; c + 1 < firsts.size(); ++c) {
      std::size_t const first = firsts[c];
      auto const is_particle = first_slots(firsts[c + 1] - first);
      std::size_t const later = ahead_of(c);
      prefetch(built_at + later, 1);
      prefetch(coordinates + later * lines_per_cluster<Real>, lines_per_cluster<Real>);
      Xyz<hn::Vec<ClusterTag<double>>> moved;
      Xyz<hn::Vec<ClusterTag<Coordinate<Real>>>> values;
      DOPPIO_UNROLLED
      for (int axis = 0; axis < 3; ++axis) {
        auto const then = hn::Load(d, built_at[c][axis].data());
        auto const now = hn::IfThenElse(is_particle, hn::LoadU(d, &position(first, axis)), then);
        moved[axis] = now - then;
        values[axis] = to_coordinates<Real>(d, now, per_period);
      }
      Format::store(values, coordinates, c);
      auto const lengths2 = squared_length(moved);
      hn::Half<ClusterTag<double>> const half;
      auto const longer2 = hn::Max(hn::LowerHalf(lengths2), hn::UpperHalf(half, lengths2));
      moved2[c] = hn::GetLane(hn::MaxOfLanes(half, longer2));
      farthest2 = hn::Max(farthest2, lengths2);
    }
    return std::sqrt(hn::GetLane(hn::MaxOfLanes(d, farthest2)));
  }

  void follow_ghosts(Particles const& halo) {
    hn::Rebind<Coordinate<Real>, Tag<double>> const narrow;
    auto const position = halo.read(column::position);
    auto* const x = coordinates_.data()->along(0);
    double const per_period = 1 / layout_.period();
    std::span const offsets(ghost_offsets_);
    for (std::size_t first = 0; first < offsets.size(); first += lanes<double>) {
      Xyz<std::array<Coordinate<Real>, lanes<double>>> values;
      for (int axis = 0; axis < 3; ++axis) {
        auto const now = load(&position(first, axis));
        hn::StoreU(to_coordinates<Real>(Tag<double>(), now, per_period), narrow,
                   values[axis].data());
      }
      std::size_t const count = std::min<std::size_t>(lanes<double>, offsets.size() - first);
      for (std::size_t k = 0; k < count; ++k) {
        auto* const to = x + offsets[first + k];
        for (int axis = 0; axis < 3; ++axis) to[axis * stride] = values[axis][k];
      }
    }
  }

  /// Moves the sums, times `unit`, into the columns. Returns whether all are finite.
  bool hand_over_forces(Particles& owned, Ghosts& halo, double unit) {
    double const owned_check = hand_over_owned(owned.write(column::force), owned.size(), unit);
    return std::isfinite(owned_check + hand_over_ghosts(halo.forces(), unit));
  }

 private:
  /// The cluster to fetch while this one is worked on. A Xeon's own prefetcher falls behind.
  std::size_t ahead_of(std::size_t cluster) const {
    return std::min<std::size_t>(cluster + 24, layout_.owned_clusters() - 1);
  }

  /// Into the second cache.
  template <class T> static HWY_INLINE void prefetch(T const* values, std::size_t count) {
    auto const* const bytes = reinterpret_cast<char const*>(values);
    for (std::size_t k = 0; k < count * sizeof(T); k += 64) __builtin_prefetch(bytes + k, 0, 2);
  }

  static HWY_INLINE hn::Mask<ClusterTag<double>> first_slots(std::size_t count) {
    static constexpr std::array<double, 2 * cluster_size> window{1, 1, 1, 1};
    ClusterTag<double> const d;
    return hn::LoadU(d, &window[cluster_size - count]) > hn::Zero(d);
  }

  static HWY_INLINE hn::Vec<ClusterTag<double>> as_double(hn::Vec<ClusterTag<Real>> values) {
    if constexpr (std::is_same_v<Real, double>) {
      return values;
    } else {
      return hn::PromoteTo(ClusterTag<double>(), values);
    }
  }

  /// Returns a sum over all forces. A cluster also writes its dummies' places, which the next one
  /// then overwrites.
  double hand_over_owned(ColumnView<double> force, std::size_t size, double unit) {
    ClusterTag<double> const d;
    auto const firsts = layout_.firsts();
    auto* const sums = forces_.data();
    auto check = hn::Zero(d);
    for (std::size_t c = 0; c + 1 < firsts.size(); ++c) {
      std::size_t const first = firsts[c];
      auto const is_particle = first_slots(firsts[c + 1] - first);
      std::size_t const later = ahead_of(c);
      prefetch(sums + later * lines_per_cluster<Real>, lines_per_cluster<Real>);
      for (int axis = 0; axis < 3; ++axis) prefetch(&force(firsts[later], axis), 1);
      auto const summed = Format::load(sums, c);
      Xyz<hn::Vec<ClusterTag<double>>> f;
      DOPPIO_UNROLLED
      for (int axis = 0; axis < 3; ++axis) {
        f[axis] = as_double(summed[axis]) * hn::Set(d, unit);
        if (HWY_LIKELY(first + cluster_size <= size)) {
          hn::StoreU(f[axis], d, &force(first, axis));
        } else {
          hn::BlendedStore(f[axis], is_particle, d, &force(first, axis));
        }
      }
      check += hn::IfThenElseZero(is_particle, f[0] + f[1] + f[2]);
      clear(sums + c * lines_per_cluster<Real>, lines_per_cluster<Real>);
    }
    for (int axis = 0; axis < 3; ++axis) {
      std::fill(&force(firsts.back(), axis), &force(size, axis), 0.0);  // the inert particles
    }
    return hn::GetLane(hn::SumOfLanes(d, check));
  }

  double hand_over_ghosts(ColumnView<double> force, double unit) {
    Real const* const x = forces_.data()->along(0);
    std::span const offsets(ghost_offsets_);
    double check = 0;
    for (std::size_t g = 0; g < offsets.size(); ++g) {
      Real const* const sum = x + offsets[g];
      Vec3d const f = unit * Vec3d{sum[0], sum[stride], sum[2 * stride]};
      force.set(g, f);
      check += f.x + f.y + f.z;
    }
    std::size_t const owned_lines = layout_.owned_clusters() * lines_per_cluster<Real>;
    clear(forces_.data() + owned_lines, forces_.size() - owned_lines);
    return check;
  }

  ClusterLayout const& layout_;
  AlignedArray<Line<Coordinate<Real>>> coordinates_;
  AlignedArray<Line<Real>> forces_;
  AlignedArray<double> moved2_;
  std::vector<std::uint32_t> ghost_offsets_;  ///< of each ghost's x, in values
};
