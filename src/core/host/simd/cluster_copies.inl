/// The doubles of one cluster along one axis, in as many pieces as the target needs.
using PieceTag = hn::CappedTag<double, cluster_size>;
constexpr int piece_size = static_cast<int>(hn::MaxLanes(PieceTag()));

/// The positions at the build, dummies included.
template <class Real>
void copy_built_positions(ClusterLayout const& layout,
                          AlignedArray<ClusterOf<Coordinate<Real>>>& coordinates) {
  coordinates.resize(layout.clusters());
  double const per_period = 1 / layout.period();
  double const* const from = layout.built_at()->front().data();
  auto* const to = coordinates.data()->front().data();
  for (std::size_t k = 0, end = coordinates.size() * 3 * cluster_size; k < end;
       k += lanes<double>) {
    hn::StoreU(to_coordinates<Real>(Tag<double>(), load(from + k), per_period),
               hn::Rebind<Coordinate<Real>, Tag<double>>(), to + k);
  }
}

/// Coordinates and forces by cluster, and their way from and to the columns of the particles.
template <class Real> class ClusterCopies {
 public:
  explicit ClusterCopies(ClusterLayout const& layout) : layout_(layout) {}

  ClusterOf<Coordinate<Real>> const* coordinates() const { return coordinates_.data(); }
  /// Zero, except while they are being summed.
  ClusterOf<Real>* forces() { return forces_.data(); }
  /// By owned cluster: the square of the farthest that a member is from its place at the build.
  double const* moved2() const { return moved2_.data(); }

  /// After the layout has changed.
  void reset() {
    copy_built_positions<Real>(layout_, coordinates_);
    forces_.resize(layout_.clusters());
    moved2_.assign(layout_.owned_clusters(), 0);
    ghost_offsets_.clear();
    for (Index const slot : layout_.ghost_slots()) {
      ghost_offsets_.push_back(3 * static_cast<std::uint32_t>(slot) - 2 * (slot % cluster_size));
    }
  }

  /// Returns the farthest that a particle has moved.
  double follow_owned(Particles const& owned) {
    PieceTag const d;
    auto const position = owned.read(column::position);
    auto const firsts = layout_.firsts();
    auto const* const built_at = layout_.built_at();
    auto* const coordinates = coordinates_.data();
    double* const moved2 = moved2_.data();
    double const per_period = 1 / layout_.period();
    double farthest2 = 0;
    for (std::size_t c = 0; c + 1 < firsts.size(); ++c) {
      Index const first = firsts[c];
      auto const count = hn::Set(d, firsts[c + 1] - first);
      auto longest2 = hn::Zero(d);
      for (int k = 0; k < cluster_size; k += piece_size) {
        auto const is_particle = hn::Iota(d, k) < count;
        Xyz<hn::Vec<PieceTag>> moved;
        for (int axis = 0; axis < 3; ++axis) {
          auto const then = hn::Load(d, &built_at[c][axis][k]);
          auto const now =
              hn::IfThenElse(is_particle, hn::LoadU(d, &position(first + k, axis)), then);
          moved[axis] = now - then;
          hn::Store(to_coordinates<Real>(d, now, per_period),
                    hn::Rebind<Coordinate<Real>, PieceTag>(), &coordinates[c][axis][k]);
        }
        longest2 = k == 0 ? squared_length(moved) : hn::Max(longest2, squared_length(moved));
      }
      moved2[c] = hn::GetLane(hn::MaxOfLanes(d, longest2));
      farthest2 = std::max(farthest2, moved2[c]);
    }
    return std::sqrt(farthest2);
  }

  void follow_ghosts(Particles const& halo) {
    hn::CappedTag<double, 1> const d;
    auto const position = halo.read(column::position);
    auto* const x = coordinates_.data()->front().data();
    double const per_period = 1 / layout_.period();
    std::span const offsets(ghost_offsets_);
    for (std::size_t g = 0; g < offsets.size(); ++g) {
      for (int axis = 0; axis < 3; ++axis) {
        x[offsets[g] + axis * cluster_size] =
            hn::GetLane(to_coordinates<Real>(d, hn::Set(d, position(g, axis)), per_period));
      }
    }
  }

  /// Moves the sums, times `unit`, into the columns. Returns whether all are finite.
  bool hand_over_forces(Particles& owned, Ghosts& halo, double unit) {
    double const owned_check = hand_over_owned(owned.write(column::force), owned.size(), unit);
    return std::isfinite(owned_check + hand_over_ghosts(halo.forces(), unit));
  }

 private:
  static HWY_INLINE hn::Vec<PieceTag> load_piece(Real const* from) {
    auto const values = hn::Load(hn::Rebind<Real, PieceTag>(), from);
    if constexpr (std::is_same_v<Real, double>) {
      return values;
    } else {
      return hn::PromoteTo(PieceTag(), values);
    }
  }

  /// Returns a sum over all forces. A cluster also writes its dummies' places, which the next one
  /// then overwrites.
  double hand_over_owned(ColumnView<double> force, std::size_t size, double unit) {
    PieceTag const d;
    auto const firsts = layout_.firsts();
    auto* const sums = forces_.data();
    auto check = hn::Zero(d);
    for (std::size_t c = 0; c + 1 < firsts.size(); ++c) {
      std::size_t const first = firsts[c];
      auto const count = hn::Set(d, firsts[c + 1] - firsts[c]);
      for (int k = 0; k < cluster_size; k += piece_size) {
        auto const is_particle = hn::Iota(d, k) < count;
        Xyz<hn::Vec<PieceTag>> f;
        for (int axis = 0; axis < 3; ++axis) {
          f[axis] = load_piece(&sums[c][axis][k]) * hn::Set(d, unit);
          if (HWY_LIKELY(first + cluster_size <= size)) {
            hn::StoreU(f[axis], d, &force(first + k, axis));
          } else {
            hn::BlendedStore(f[axis], is_particle, d, &force(first + k, axis));
          }
        }
        check += hn::IfThenElseZero(is_particle, f[0] + f[1] + f[2]);
      }
      sums[c] = {};
    }
    for (int axis = 0; axis < 3; ++axis) {
      std::fill(&force(firsts.back(), axis), &force(size, axis), 0.0);  // the inert particles
    }
    return hn::GetLane(hn::SumOfLanes(d, check));
  }

  double hand_over_ghosts(ColumnView<double> force, double unit) {
    Real const* const x = forces_.data()->front().data();
    std::span const offsets(ghost_offsets_);
    double check = 0;
    for (std::size_t g = 0; g < offsets.size(); ++g) {
      Real const* const sum = x + offsets[g];
      Vec3d const f = unit * Vec3d{sum[0], sum[cluster_size], sum[2 * cluster_size]};
      force.set(g, f);
      check += f.x + f.y + f.z;
    }
    std::fill(forces_.begin() + layout_.owned_clusters(), forces_.end(), ClusterOf<Real>{});
    return check;
  }

  ClusterLayout const& layout_;
  AlignedArray<ClusterOf<Coordinate<Real>>> coordinates_;
  AlignedArray<ClusterOf<Real>> forces_;
  std::vector<double> moved2_;
  std::vector<std::uint32_t> ghost_offsets_;  ///< of each ghost's x, in values
};
