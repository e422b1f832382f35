// The way through the list for measurements, DPD and formulas that read properties: it picks the
// single pairs that are in range, and evaluates them in batches, in double, whatever the precision
// of the list.

/// Those of a batch's pairs from `begin` on, as a number of several lanes.
template <class Number> struct PropertyLanes {
  PairGroups const* groups;
  IndexPairs pairs;
  std::size_t begin = 0;

  HWY_INLINE Number operator()(bool of_second, int property, double fallback) const {
    double const* const values = groups->property(property);
    auto const slots = (of_second ? pairs.second : pairs.first).subspan(begin);
    HWY_ALIGN std::array<double, sizeof(Number) / sizeof(double)> picked{};
    for (std::size_t k = 0; k < picked.size(); ++k)
      picked[k] = or_default(values[slots[std::min(k, slots.size() - 1)]], fallback);
    return Number::load_from(picked.data());
  }
};

/// As `add_potential` below. Several vectors share each step of the program.
template <bool wants_energy>
HWY_NOINLINE void add_expression(packed::ExpressionPair const& formula, PairGroups const& groups,
                                 IndexPairs const pairs, Batch& batch) {
  using Wide = packed::Twin<packed::Twin<packed::Pack<double>>>;
  constexpr std::size_t width = sizeof(Wide) / sizeof(double);
  constexpr int wanted = wants_energy ? Registers::energy : Registers::force;
  double* const sums = wants_energy ? batch.energy.data() : batch.factor.data();
  HWY_ALIGN std::array<double, width> values{};
  for (std::size_t k = 0; k < batch.size; k += width) {
    std::size_t const count = std::min(width, batch.size - k);
    for (std::size_t j = 0; j < width; ++j) values[j] = batch.distance[k + std::min(j, count - 1)];
    packed::Machine<Wide> machine;
    machine[0] = Wide::load_from(values.data());
    machine.run(formula.program, formula.constants.data, wanted,
                PropertyLanes<Wide>{&groups, pairs, k});
    select(machine[0] < Wide(formula.range()), machine[wanted], Wide(0)).store_to(values.data());
    for (std::size_t j = 0; j < count; ++j) sums[k + j] += values[j];
  }
}

/// Adds to the batch's energies, or to its forces in the place of the factors.
template <bool wants_energy, class Formula>
HWY_NOINLINE void add_potential(Formula const formula, Batch& batch) {
  using Pack = packed::Pack<double>;
  double* const sums = wants_energy ? batch.energy.data() : batch.factor.data();
  for (std::size_t k = 0, end = batch.size; k < end; k += lanes<double>) {
    Pack const r(load(&batch.distance[k]));
    auto const in_range = hn::And(r < Pack(formula.range()), batch.used_at(k));
    auto const [energy, force] = formula(r);
    store(
        load(sums + k) + hn::IfThenElseZero(in_range, wants_energy ? energy.values : force.values),
        sums + k);
  }
}

/// Sets the batch's energies or its factors.
template <bool wants_energy>
void evaluate(PairMatrix::Entry const& entry, PairGroups const& groups, IndexPairs const pairs,
              Batch& batch) {
  std::size_t const size = batch.size;
  double* const sums = wants_energy ? batch.energy.data() : batch.factor.data();
  for (std::size_t k = 0; k < size; k += lanes<double>) store(splat(0.0), sums + k);
  for (PairPotential const& potential : entry.potentials) {
    packed::visit_twin<packed::PairPotential>(
        potential, [&]<class Formula>(Formula const& formula) DOPPIO_INLINED {
          if constexpr (std::is_same_v<Formula, packed::ExpressionPair>) {
            add_expression<wants_energy>(formula, groups, pairs, batch);
          } else if constexpr (is_radial<Formula>) {
            add_potential<wants_energy>(formula, batch);
          }
        });
  }
  for (std::size_t k = 0; !wants_energy && k < size; k += lanes<double>) {
    auto const force = load(sums + k);
    store(hn::IfThenZeroElse(force == splat(0.0), force / load(&batch.distance[k])), sums + k);
  }
}

/// Calls `visit(group, pairs, batch)` for each evaluated batch.
template <class Visit>
void for_each_batch(IndexPairs const& unsorted, PairGroups& groups, PairMatrix const& matrix,
                    bool wants_energy, Visit const& visit) {
  Batch batch;
  for (auto const& group : groups.sort(unsorted)) {
    auto const& entry = matrix(group.class_a, group.class_b);
    if (entry.potentials.empty()) continue;
    for (std::size_t begin = 0; begin < group.pairs.size(); begin += Batch::capacity) {
      auto const pairs =
          group.pairs.part(begin, std::min(Batch::capacity, group.pairs.size() - begin));
      batch.fill(pairs, groups.positions().data());
      wants_energy ? evaluate<true>(entry, groups, pairs, batch)
                   : evaluate<false>(entry, groups, pairs, batch);
      visit(group, pairs, batch);
    }
  }
}

/// Picks the pairs that are within a cutoff, and those that rounding leaves in doubt.
template <class Real> class PairPicker {
  using Shape = Tile<Real>;

 public:
  /// Advances `masks` past the rows. The result lasts until the next call.
  IndexPairs operator()(LiveRows const live, ClusterList::Mask const*& masks,
                        ClusterLayout const& layout, ClusterCopies<Real> const& copies,
                        double cutoff) {
    hn::Rebind<Index, Tag<Real>> const d;
    double const limit = (cutoff + 1e-6 * layout.range()) / length_unit<Real>(layout);
    auto const limit2 = splat(static_cast<Real>(limit * limit));
    auto const lane = hn::Iota(d, 0);
    auto const in_row = hn::ShiftRight<Shape::block_size / 2>(lane);
    auto const in_block = lane & hn::Set(d, Shape::block_size - 1);

    first_.resize(live.entries.size() * cluster_size * Shape::block_size);
    second_.resize(first_.size());
    Index* const first = first_.data();
    Index* const second = second_.data();
    std::size_t count = 0;
    TileReader<Real> reader(copies.coordinates(), masks);
    Index row = 0;
    unsigned particles = 0;  // the bits of the row's slots, since two dummies can be close
    for (ClusterList::Entry const entry : live.entries) {
      Index const block = entry & live.block_bits;
      if ((entry & ClusterList::opens_row) != 0) {
        row = block / Shape::blocks_per_cluster;
        particles = (1U << (layout.size_of(row) * Shape::block_size)) - 1;
      }
      Shape tile;
      reader.read(entry, block, tile);
      DOPPIO_UNROLLED
      for (int part = 0; part < Shape::parts; ++part) {
        auto const near = bits_of_mask(Tag<Real>(), tile.value[part] < limit2) &
                          (particles >> (part * lanes<Real>));
        append_bits(d, in_row + hn::Set(d, row * cluster_size + part * Shape::height), near,
                    first + count);
        count +=
            append_bits(d, in_block + hn::Set(d, block * Shape::block_size), near, second + count);
      }
    }
    masks = reader.next_mask();
    return {{first, count}, {second, count}};
  }

 private:
  AlignedArray<Index> first_, second_;
};
