/// `Noise::uniform` for a vector of ids, bit for bit. A word of Philox is the low half of a 64-bit
/// lane. The high half holds rubbish, which the multiplication ignores.
HWY_INLINE Xyz<Vector<double>> uniform(Noise const& noise, ParticleId const* ids,
                                       ParticleId const* others = nullptr) {
  using Lane = std::uint64_t;
  Tag<std::uint32_t> const words;
  hn::Rebind<ParticleId, Tag<Lane>> const narrow;
  auto const widen = [&](ParticleId const* from) DOPPIO_INLINED {
    return hn::PromoteTo(Tag<Lane>(), hn::BitCast(hn::RebindToUnsigned<decltype(narrow)>(),
                                                  hn::LoadU(narrow, from)));
  };
  std::array<Vector<Lane>, 4> counter{widen(ids),
                                      others == nullptr ? splat<Lane>(0) : widen(others),
                                      splat<Lane>(noise.when[0]), splat<Lane>(noise.when[1])};
  std::array<std::uint32_t, 2> key{noise.key[0], noise.key[1]};
  HWY_UNROLL(10)
  for (int round = 0; round < 10; ++round) {
    auto const p = hn::MulEven(hn::BitCast(words, counter[0]), hn::Set(words, PHILOX_M4x32_0));
    auto const q = hn::MulEven(hn::BitCast(words, counter[2]), hn::Set(words, PHILOX_M4x32_1));
    counter = {hn::Xor3(hn::ShiftRight<32>(q), counter[1], splat<Lane>(key[0])), q,
               hn::Xor3(hn::ShiftRight<32>(p), counter[3], splat<Lane>(key[1])), p};
    key = {key[0] + PHILOX_W32_0, key[1] + PHILOX_W32_1};
  }

  // With the word as the top of its mantissa, a double is 1 + (word + 1/2) / 2^32.
  auto const frame = splat<Lane>(0x3FF0'0000'0008'0000);
  auto const word = splat<Lane>(0x000F'FFFF'FFF0'0000);
  Xyz<Vector<double>> variates;
  for (int axis = 0; axis < 3; ++axis) {
    auto const bits = hn::OrAnd(frame, hn::ShiftLeft<20>(counter[axis]), word);
    variates[axis] = hn::BitCast(Tag<double>(), bits) - splat(1.5);
  }
  return variates;
}
