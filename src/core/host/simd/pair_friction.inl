/// DPD for the batches of a list.
class PairFriction {
 public:
  /// Takes the velocities of the images where the particles lie, and their ids.
  void follow(ClusterLayout const& layout, Particles const& owned, Particles const& halo,
              Box const& box) {
    motions_.resize(static_cast<std::size_t>(layout.clusters()) * cluster_size);
    Index const* slot = layout.slots().data();
    for (Particles const* part : {&owned, &halo}) {
      auto const position = part->read(column::position);
      auto const velocity = part->read(column::velocity);
      auto const id = part->read(column::id);
      for (std::size_t i = 0; i < part->size(); ++i, ++slot) {
        Vec3d v = velocity.vector(i);
        if (box.shear.active) v = box.velocity_at(position.vector(i), v);
        motions_[*slot] = {v.x, v.y, v.z, static_cast<double>(id(i))};
      }
    }
  }

  /// Adds the part along the separation to the batch's factors, and the rest to `sums`.
  void add(Dpd const& friction, PairBath const& bath, IndexPairs const pairs, Batch& batch,
           Point* sums) {
    using Pack = packed::Pack<double>;
    auto const formula = std::bit_cast<packed::Dpd>(friction);
    bool const acts_across = friction.acts_across();
    gather(pairs);
    for (std::size_t k = 0; k < pairs.size(); k += lanes<double>) {
      auto const r = load(&batch.distance[k]);
      auto const per_r = hn::IfThenElseZero(r > splat(0.0), splat(1.0) / r);
      auto const d = load_components(&batch.separation[k]);
      auto const u = load_components(&relative_[k]);
      auto const xi = uniform(bath.noise, &lower_[k], &higher_[k]);
      auto const sign = load(&sign_[k]);
      auto const along = [&](Xyz<Vector<double>> const& v) DOPPIO_INLINED {
        return Pack(hn::MulAdd(v[0], d[0], hn::MulAdd(v[1], d[1], v[2] * d[2])) * per_r);
      };
      auto const push = formula.push(Pack(r), along(u), along(xi), Pack(sign * splat(bath.scale)));
      auto const acts = r > splat(0.0);
      auto const factor = hn::IfThenElseZero(acts, push.along.values * per_r);
      store(load(&batch.factor[k]) + factor, &batch.factor[k]);
      for (int axis = 0; acts_across && axis < 3; ++axis) {
        auto const force = hn::MulSub(push.noise.values, xi[axis], push.drag.values * u[axis]);
        store(hn::IfThenElseZero(acts, force), &across_[axis][k]);
      }
    }
    for (std::size_t k = 0; acts_across && k < pairs.size(); ++k) {
      for (int axis = 0; axis < 3; ++axis) {
        sums[pairs.first[k]].values[axis] += across_[axis][k];
        sums[pairs.second[k]].values[axis] -= across_[axis][k];
      }
    }
  }

 private:
  HWY_INLINE void gather(IndexPairs const pairs) {
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      Point const& first = motions_[pairs.first[k]];
      Point const& second = motions_[pairs.second[k]];
      store(load(first) - load(second), relative_[k]);
      auto const a = static_cast<ParticleId>(first.values[3]);
      auto const b = static_cast<ParticleId>(second.values[3]);
      lower_[k] = std::min(a, b);
      higher_[k] = std::max(a, b);
      sign_[k] = std::copysign(1.0, second.values[3] - first.values[3]);
    }
  }

  AlignedArray<Point> motions_;  ///< by slot: the velocity, and the id
  std::array<Point, Batch::capacity> relative_{};
  std::array<ParticleId, Batch::capacity> lower_{}, higher_{};
  Batch::Values sign_{};  ///< of the noise, as in `PairBath::xi`
  Xyz<Batch::Values> across_{};
};
