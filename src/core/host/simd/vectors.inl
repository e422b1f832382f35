// The vector types of one target, and the few operations that Highway lacks.

namespace hn = hwy::HWY_NAMESPACE;

template <class T> using Tag = hn::ScalableTag<T>;
template <class T> using Vector = hn::Vec<Tag<T>>;
template <class T> using Xyz = std::array<T, 3>;

template <class T> constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag<T>()));
/// The lanes in 128 bits, which is the unit that shuffles are cheap in.
template <class T> constexpr int lanes_per_block = 16 / sizeof(T);
template <class T> using BlockTag = hn::FixedTag<T, lanes_per_block<T>>;

template <class T> HWY_INLINE Vector<T> splat(T value) { return hn::Set(Tag<T>(), value); }
template <class T> HWY_INLINE Vector<T> load(T const* from) { return hn::LoadU(Tag<T>(), from); }
template <class T> HWY_INLINE void store(Vector<T> values, T* to) {
  hn::StoreU(values, Tag<T>(), to);
}

template <class V> HWY_INLINE V squared_length(Xyz<V> const& d) {
  return hn::MulAdd(d[2], d[2], hn::MulAdd(d[1], d[1], d[0] * d[0]));
}

/// Lane k is true if bit k is set.
template <class D> HWY_INLINE hn::Mask<D> mask_from_bits(D d, std::uint64_t bits) {
  auto const bytes = std::bit_cast<std::array<std::uint8_t, 8>>(bits);
  return hn::LoadMaskBits(d, bytes.data());
}

template <class D> HWY_INLINE std::uint32_t bits_of_mask(D d, hn::Mask<D> mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(d, mask, bytes.data());
  return hn::MaxLanes(d) > 8 ? bytes[0] | bytes[1] << 8U : bytes[0];
}

/// For each byte, the places of its set bits.
inline constexpr auto places_of_bits = [] {
  std::array<std::array<std::uint8_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    for (unsigned rest = byte, k = 0; rest != 0; rest &= rest - 1) {
      places[byte][k++] = std::countr_zero(rest);
    }
  }
  return places;
}();

/// The 32-bit lanes to keep, and then rubbish. Highway's CompressStore is many times slower on
/// Zen 4, and without AVX-512 its Compress has a local table that GCC copies to the stack at every
/// call.
template <class D> HWY_INLINE hn::Vec<D> compressed(D d, hn::Vec<D> values, std::uint32_t keep) {
#if HWY_TARGET == HWY_AVX3
  return hn::Compress(values, mask_from_bits(d, keep));
#else
  auto const places = hn::LoadU(hn::Rebind<std::uint8_t, D>(), places_of_bits[keep].data());
  return hn::TableLookupLanes(values, hn::IndicesFromVec(d, hn::PromoteTo(d, places)));
#endif
}

/// Writes those as a whole vector, and returns how many it kept.
template <class D>
HWY_INLINE std::size_t append_bits(D d, hn::Vec<D> values, std::uint32_t keep, hn::TFromD<D>* to) {
  hn::StoreU(compressed(d, values, keep), d, to);
  return hwy::PopCount(keep);
}

template <class D>
HWY_INLINE std::size_t append(D d, hn::Vec<D> values, hn::Mask<D> keep, hn::TFromD<D>* to) {
#if HWY_TARGET == HWY_AVX3
  hn::StoreU(hn::Compress(values, keep), d, to);
  return hn::CountTrue(d, keep);
#else
  return append_bits(d, values, bits_of_mask(d, keep), to);
#endif
}

/// A vector whose k-th block of 128 bits comes from `address(k)`.
template <class D, class Address>
HWY_INLINE hn::Vec<D> load_blocks(D d, Address const& address, int first = 0) {
  constexpr int blocks = hn::MaxLanes(D()) / lanes_per_block<hn::TFromD<D>>;
  if constexpr (blocks == 1) {
    return hn::LoadU(d, address(first));
  } else {
    hn::Half<D> const half;
    return hn::Combine(d, load_blocks(half, address, first + blocks / 2),
                       load_blocks(half, address, first));
  }
}

/// Adds the halves of a vector until it has this many bytes.
template <std::size_t bytes, class V> HWY_INLINE auto folded(V v) {
  if constexpr (sizeof(V) == bytes) {
    return v;
  } else {
    return folded<bytes>(hn::LowerHalf(v) + hn::UpperHalf(hn::Half<hn::DFromV<V>>(), v));
  }
}

/// A whole vector that starts with the lanes of v.
template <class V> HWY_INLINE Vector<hn::TFromV<V>> widened(V v) {
  if constexpr (sizeof(V) == sizeof(Vector<hn::TFromV<V>>)) {
    return v;
  } else {
    return widened(hn::ZeroExtendVector(hn::Twice<hn::DFromV<V>>(), v));
  }
}

template <std::size_t count, class V> HWY_INLINE auto first_lanes(V v) {
  if constexpr (hn::MaxLanes(hn::DFromV<V>()) == count) {
    return v;
  } else {
    return first_lanes<count>(hn::LowerHalf(v));
  }
}

/// Lane k of the result is lane `source(k)` of v.
template <class V, class Source> HWY_INLINE V permuted(V v, Source const& source) {
  using T = hn::TFromV<V>;
  std::array<hwy::MakeSigned<T>, lanes<T>> indices{};
  DOPPIO_UNROLLED
  for (int k = 0; k < lanes<T>; ++k) indices[k] = source(k);
  return hn::TableLookupLanes(v, hn::SetTableIndices(Tag<T>(), indices.data()));
}
