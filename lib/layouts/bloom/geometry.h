#ifndef BLOOMLINE_LIB_LAYOUTS_BLOOM_GEOMETRY_H_
#define BLOOMLINE_LIB_LAYOUTS_BLOOM_GEOMETRY_H_

#include <cstddef>
#include <cstdint>

#include "bloomline/internal/bits.h"
#include "primitives/round.h"

// Where a hash's bits lie in the `bloom` layout. This defines the format.
// A probe is one of the bits that a key sets, all of which lie in one line.
namespace bloomline::internal::bloom {

inline constexpr size_t kLineBytes = 64;
inline constexpr uint32_t kLineBits = 512;
inline constexpr uint32_t kMaxProbes = 24;

// Probes come in rounds of eight, each of which uses 32 bits of the hash.
inline constexpr uint32_t kProbesPerRound = kRoundSize;

// The first 32 fractional bits of the square roots of the first eight primes,
// made odd. Unrelated multipliers keep the probes of a round independent.
alignas(32) inline constexpr Multipliers kMultipliers = {
    0x6A09E667, 0xBB67AE85, 0x3C6EF373, 0xA54FF53B,
    0x510E527F, 0x9B05688D, 0x1F83D9AB, 0x5BE0CD19};

constexpr uint64_t LinesFor(uint64_t keys, uint32_t millibits_per_key) {
  return DivideRoundingUp(keys * millibits_per_key, kLineBits * 1000);
}

BLOOMLINE_INLINE size_t LineOffset(uint64_t hash, uint64_t lines) {
  return ScaleHash(hash, lines) * kLineBytes;
}

BLOOMLINE_INLINE uint32_t BitPosition(uint64_t hash, uint32_t probe) {
  return PositionInLine(hash, kMultipliers[probe]);
}

// Fresh bits for the next round. If all rounds used the same 32, two keys of a
// line would share all their probes too often for the lowest rates.
BLOOMLINE_INLINE uint64_t NextRound(uint64_t hash) {
  hash *= kGoldenRatio;
  return hash << 32 | hash >> 32;
}

}  // namespace bloomline::internal::bloom

#endif  // BLOOMLINE_LIB_LAYOUTS_BLOOM_GEOMETRY_H_
