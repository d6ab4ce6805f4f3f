// The blocked layout through atomic words. Relaxed order is enough: a bit is
// never cleared, so whoever comes after an add sees the bits that it set or
// saw.

#include <cstring>

#include "changing/calls.h"
#include "changing/kinds.h"

namespace bloomline::internal::changing {
namespace {

struct AtomicLine : OnLine<AtomicLine> {
  static uint64_t* Words(const View& view, uint64_t hash) {
    return reinterpret_cast<uint64_t*>(Line(view, hash));
  }

  static uint64_t Mask(uint32_t position) {
    return ToLittleEndian(uint64_t{1} << position % 64);
  }

  static bool HasBits(const View& view, uint64_t hash) {
    const uint64_t* const words = Words(view, hash);
    uint64_t all = 1;
    ForEachPosition(hash, ProbesPerKey(view), [&](uint32_t position) {
      all &= ToLittleEndian(
                 __atomic_load_n(words + position / 64, __ATOMIC_RELAXED)) >>
             position % 64;
    });
    return all != 0;
  }
};

struct ConcurrentLookup : AtomicLine {
  static bool Apply(const View& view, uint64_t hash) {
    return HasBits(view, hash);
  }
};

struct ConcurrentAdd : AtomicLine {
  static bool Apply(const View& view, uint64_t hash) {
    // A repeated key only reads, so its line stays in every core's cache.
    if (HasBits(view, hash)) return false;
    uint64_t* const words = Words(view, hash);
    ForEachPosition(hash, ProbesPerKey(view), [&](uint32_t position) {
      __atomic_fetch_or(words + position / 64, Mask(position),
                        __ATOMIC_RELAXED);
    });
    return true;
  }
};

}  // namespace

constexpr Lookups kConcurrentLookups = LookupsOf<ConcurrentLookup>();
constexpr Adders kConcurrentAdders = AddersOf<ConcurrentAdd>();

void MergeBitsAtomically(const uint8_t* from, size_t size, uint8_t* to) {
  for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
    uint64_t word;
    std::memcpy(&word, from + i, sizeof(word));
    if (word == 0) continue;
    __atomic_fetch_or(reinterpret_cast<uint64_t*>(to + i), word,
                      __ATOMIC_RELAXED);
  }
}

}  // namespace bloomline::internal::changing
