// The few vector operations that differ between instruction sets. Everything else in the kernels
// is ordinary arithmetic on the compiler's vector types. Included by simd_begin.hpp.
#pragma once

namespace ZDD_SIMD_NAMESPACE {

using std::size_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

inline constexpr u32 kVectorBytes = 16 << ZDD_SIMD_LEVEL;

template <class T>
struct VectorOf {
  typedef T type __attribute__((vector_size(kVectorBytes)));
};
template <class T>
using Vec = typename VectorOf<T>::type;
template <class T>
inline constexpr u32 kLanes = kVectorBytes / sizeof(T);

template <class T>
inline Vec<T> load(const T* from) {
  Vec<T> v;
  std::memcpy(&v, from, sizeof v);
  return v;
}
template <class T>
inline void store(T* to, Vec<T> v) {
  std::memcpy(to, &v, sizeof v);
}
template <class T>
inline Vec<T> splat(T value) {
  return Vec<T>{} + value;
}

template <class T>
inline Vec<T> lane_numbers() {
  static constexpr T kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  static_assert(kLanes<T> <= 16);
  return load(kNumbers);
}

/// The lowest `count` bits; all of them from 64 on.
inline u64 low_bits(u64 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }
inline u32 lowest_bit(u64 bits) { return static_cast<u32>(__builtin_ctzll(bits)); }

/// Bits set in each byte of a word or of a vector of words.
template <class V>
inline V popcount_bytes(V x) {
  x -= x >> 1 & 0x5555555555555555u;
  x = (x & 0x3333333333333333u) + (x >> 2 & 0x3333333333333333u);
  return (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0fu;
}

inline u32 popcount(u64 bits) {
#if ZDD_SIMD_LEVEL == 0 && defined(__x86_64__)
  return static_cast<u32>(popcount_bytes(bits) * 0x0101010101010101u >> 56);
#else
  return static_cast<u32>(__builtin_popcountll(bits));
#endif
}

inline Vec<u64> popcount(Vec<u64> x) {
#if ZDD_SIMD_LEVEL == 2
  return (Vec<u64>)_mm512_popcnt_epi64((__m512i)x);
#elif ZDD_SIMD_LEVEL == 1
  const __m256i in_nibble =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m256i low = _mm256_shuffle_epi8(in_nibble, (__m256i)(x & 0x0f0f0f0f0f0f0f0fu));
  const __m256i high = _mm256_shuffle_epi8(in_nibble, (__m256i)(x >> 4 & 0x0f0f0f0f0f0f0f0fu));
  return (Vec<u64>)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
#elif defined(__x86_64__)
  return (Vec<u64>)_mm_sad_epu8((__m128i)popcount_bytes(x), _mm_setzero_si128());
#else
  return Vec<u64>{popcount(x[0]), popcount(x[1])};
#endif
}

// Comparisons give one bit for each lane.
#if ZDD_SIMD_LEVEL == 2

template <class T, int predicate>
inline u64 compare(Vec<T> a, Vec<T> b) {
  const auto x = (__m512i)a, y = (__m512i)b;
  if constexpr (sizeof(T) == 1) return _mm512_cmp_epu8_mask(x, y, predicate);
  if constexpr (sizeof(T) == 2) return _mm512_cmp_epu16_mask(x, y, predicate);
  if constexpr (sizeof(T) == 4) return _mm512_cmp_epu32_mask(x, y, predicate);
  if constexpr (sizeof(T) == 8) return _mm512_cmp_epu64_mask(x, y, predicate);
}
template <class T>
inline u64 equal(Vec<T> a, Vec<T> b) {
  return compare<T, _MM_CMPINT_EQ>(a, b);
}
template <class T>
inline u64 at_least(Vec<T> a, Vec<T> b) {
  return compare<T, _MM_CMPINT_NLT>(a, b);
}

#else

/// The top bit of each lane.
template <class T>
inline u64 signs(Vec<T> v) {
#if ZDD_SIMD_LEVEL == 1
  const auto x = (__m256i)v;
  if constexpr (sizeof(T) == 1) return static_cast<u32>(_mm256_movemask_epi8(x));
  if constexpr (sizeof(T) == 2)
    return _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(x), _mm256_extracti128_si256(x, 1)));
  if constexpr (sizeof(T) == 4) return _mm256_movemask_ps((__m256)x);
  if constexpr (sizeof(T) == 8) return _mm256_movemask_pd((__m256d)x);
#elif defined(__x86_64__)
  const auto x = (__m128i)v;
  if constexpr (sizeof(T) == 1) return _mm_movemask_epi8(x);
  if constexpr (sizeof(T) == 2) return _mm_movemask_epi8(_mm_packs_epi16(x, _mm_setzero_si128()));
  if constexpr (sizeof(T) == 4) return _mm_movemask_ps((__m128)x);
  if constexpr (sizeof(T) == 8) return _mm_movemask_pd((__m128d)x);
#else
  u64 bits = 0;
  for (u32 lane = 0; lane < kLanes<T>; ++lane)
    bits |= static_cast<u64>(v[lane] >> (8 * sizeof(T) - 1)) << lane;
  return bits;
#endif
}
template <class T>
inline u64 equal(Vec<T> a, Vec<T> b) {
  return signs<T>((Vec<T>)(a == b));
}
/// 64-bit lanes must be below 2^63, as counts are.
template <class T>
inline u64 at_least(Vec<T> a, Vec<T> b) {
  if constexpr (sizeof(T) == 8) return signs<T>(~(a - b));
  return signs<T>((Vec<T>)(a >= b));
}

#endif

#if ZDD_SIMD_LEVEL < 2
/// All ones in the lanes whose bit is set in `lanes`, from bit `first` on.
inline Vec<u32> spread(u64 lanes, u32 first = 0) {
  static constexpr u32 kLaneBits[] = {1, 2, 4, 8, 16, 32, 64, 128};
  const Vec<u32> bit = load(kLaneBits) << first;
  return (Vec<u32>)((splat(static_cast<u32>(lanes)) & bit) == bit);
}
#endif

/// `a + b` in the lanes whose bit is set in `lanes`, and `a` in the others. The lanes' bits start
/// at `first`, and end by 32.
inline Vec<u32> add_where(u64 lanes, Vec<u32> a, Vec<u32> b, u32 first = 0) {
#if ZDD_SIMD_LEVEL == 2
  return (Vec<u32>)_mm512_mask_add_epi32((__m512i)a, lanes >> first, (__m512i)a, (__m512i)b);
#else
  return a + (spread(lanes, first) & b);
#endif
}

/// The same for `a & b`.
inline Vec<u32> and_where(u64 lanes, Vec<u32> a, Vec<u32> b) {
#if ZDD_SIMD_LEVEL == 2
  return (Vec<u32>)_mm512_mask_and_epi32((__m512i)a, lanes, (__m512i)a, (__m512i)b);
#else
  return a & (~spread(lanes) | b);
#endif
}

/// `v` moved up by `span` lanes, with the top lanes of `below` coming in.
template <u32 span>
inline Vec<u32> shift_up(Vec<u32> v, Vec<u32> below) {
  return [&]<size_t... lane>(std::index_sequence<lane...>) -> Vec<u32> {
    return __builtin_shufflevector(below, v, (kLanes<u32> - span + lane)...);
  }(std::make_index_sequence<kLanes<u32>>());
}

#if ZDD_SIMD_LEVEL == 1
/// For each choice among `lanes` lanes, which of a vector's `parts` to move to the front.
template <u32 lanes, u32 parts = 8>
struct FrontLanes {
  u8 of[1 << lanes][parts] = {};
  constexpr FrontLanes() {
    for (u32 chosen = 0; chosen < (1 << lanes); ++chosen)
      for (u32 part = 0, n = 0; part < parts; ++part)
        if (chosen >> (part * lanes / parts) & 1) of[chosen][n++] = static_cast<u8>(part);
  }
};

template <u32 lanes>
inline __m256i move_to_front(__m256i v, u64 chosen) {
  static constexpr FrontLanes<lanes> kFront;
  const __m128i order = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(kFront.of[chosen]));
  return _mm256_permutevar8x32_epi32(v, _mm256_cvtepu8_epi32(order));
}
#endif

/// Writes the `chosen` lanes side by side. It may overwrite a whole vector's worth.
template <class T>
inline void store_chosen(T* to, Vec<T> v, u64 chosen) {
#if ZDD_SIMD_LEVEL == 2
  const auto x = (__m512i)v;
  if constexpr (sizeof(T) == 2) store(to, (Vec<T>)_mm512_maskz_compress_epi16(chosen, x));
  if constexpr (sizeof(T) == 4) store(to, (Vec<T>)_mm512_maskz_compress_epi32(chosen, x));
  if constexpr (sizeof(T) == 8) store(to, (Vec<T>)_mm512_maskz_compress_epi64(chosen, x));
#else
#if ZDD_SIMD_LEVEL == 1
  if constexpr (sizeof(T) >= 4) {
    store(to, (Vec<T>)move_to_front<kLanes<T>>((__m256i)v, chosen));
  } else {  // bytes move within each half only
    static constexpr FrontLanes<8, 16> kFront;
    const auto order = [](u64 half) {
      return reinterpret_cast<const __m128i*>(kFront.of[half & 255]);
    };
    const __m256i moved =
        _mm256_shuffle_epi8((__m256i)v, _mm256_loadu2_m128i(order(chosen >> 8), order(chosen)));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(moved));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + popcount(chosen & 255)),
                     _mm256_extracti128_si256(moved, 1));
  }
#else
  for (u32 lane = 0; lane < kLanes<T>; ++lane) {
    *to = v[lane];
    to += chosen >> lane & 1;
  }
#endif
#endif
}

/// The same for the 32-bit values that go with one vector of 64-bit lanes. It writes that many.
inline void copy_chosen(u32* to, const u32* from, u64 chosen) {
#if ZDD_SIMD_LEVEL == 2
  const __m256i v = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm256_maskz_compress_epi32(chosen, v));
#elif ZDD_SIMD_LEVEL == 1
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                   _mm256_castsi256_si128(move_to_front<8>((__m256i)load(from), chosen)));
#else
  to[0] = from[~chosen & 1];
  to[1] = from[1];
#endif
}

#if ZDD_SIMD_LEVEL > 0
/// A set of numbers modulo 128, which a whole vector of numbers can be tested against.
class Residues {
 public:
  void add(u32 number) { bits_[number / 8 % 16] |= static_cast<u8>(1 << number % 8); }

  template <class T>
  u64 lanes_within(Vec<T> numbers) const {
    static constexpr u8 kBits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    return ~equal<T>(look_up<T>(bits_, numbers >> 3 & 15) & look_up<T>(kBits, numbers & 7) & 255,
                     Vec<T>{});
  }

 private:
  template <class T>
  static Vec<T> look_up(const u8* table, Vec<T> positions) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(table));
#if ZDD_SIMD_LEVEL == 2
    return (Vec<T>)_mm512_shuffle_epi8(_mm512_maskz_broadcast_i32x4(0xffff, bytes),
                                       (__m512i)positions);
#else
    return (Vec<T>)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytes), (__m256i)positions);
#endif
  }

  u8 bits_[16] = {};
};
#endif

/// Gathers the bits of a word that lie under a mask into its low end, in six shifts: the bits that
/// must move by an odd distance go first, then those with 2 in their distance, and so on.
class ShiftExtractor {
 public:
  explicit ShiftExtractor(u64 mask) : mask_(mask) {
    u64 gaps = ~mask << 1;
    for (u32 step = 0; step < 6; ++step) {
      u64 odd = gaps;
      for (u32 span = 1; span < 64; span *= 2) odd ^= odd << span;
      moves_[step] = odd & mask;
      mask = (mask ^ moves_[step]) | moves_[step] >> (1 << step);
      gaps &= ~odd;
    }
  }
  u64 operator()(u64 word) const {
    word &= mask_;
    for (u32 step = 0; step < 6; ++step)
      word = (word & ~moves_[step]) | (word & moves_[step]) >> (1 << step);
    return word;
  }

 private:
  u64 mask_, moves_[6];
};

#if ZDD_SIMD_LEVEL > 0
/// The same in one instruction.
struct NativeExtractor {
  u64 mask;
  u64 operator()(u64 word) const { return _pext_u64(word, mask); }
};
#else
using NativeExtractor = ShiftExtractor;
#endif

}  // namespace ZDD_SIMD_NAMESPACE
