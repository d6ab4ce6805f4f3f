// The blocked layout with a 4-bit counter in place of each bit. So it has the
// same rate model, and freezes into an ordinary block.

#include <algorithm>

#include "changing/calls.h"
#include "changing/kinds.h"

namespace bloomline::internal::changing {
namespace {

// A full counter has lost count, so it never goes down.
constexpr uint32_t kFull = (1U << kCounterBits) - 1;

class Counters {
 public:
  Counters(const View& view, uint64_t hash)
      : bytes_(MutableBytes(view) +
               bloom::LineOffset(hash, Units(view)) * kCounterBits),
        hash_(hash),
        probes_(ProbesPerKey(view)) {}

  void Prefetch() const {
    for (size_t line = 0; line < kCounterBits; ++line) {
      __builtin_prefetch(bytes_ + line * bloom::kLineBytes);
    }
  }

  bool AllSet() const {
    bool all = true;
    ForEachPosition(hash_, probes_,
                    [&](uint32_t position) { all &= Get(position) != 0; });
    return all;
  }

  // Returns whether any was zero.
  bool Increment() const {
    bool any_zero = false;
    ForEachPosition(hash_, probes_, [&](uint32_t position) {
      const uint32_t count = Get(position);
      any_zero |= count == 0;
      bytes_[position / 2] += (count != kFull ? 1 : 0) << Shift(position);
    });
    return any_zero;
  }

  void Decrement() const {
    ForEachPosition(hash_, probes_, [&](uint32_t position) {
      // A false positive can name one counter more often than it was raised.
      const uint32_t count = Get(position);
      bytes_[position / 2] -= (count != kFull && count != 0 ? 1 : 0)
                              << Shift(position);
    });
  }

 private:
  static uint32_t Shift(uint32_t position) {
    return position % 2 * kCounterBits;
  }

  uint32_t Get(uint32_t position) const {
    return bytes_[position / 2] >> Shift(position) & kFull;
  }

  uint8_t* bytes_;
  uint64_t hash_;
  uint32_t probes_;
};

template <bool (Counters::*Step)() const>
struct OnCounters : OnLine<Counters> {
  static void Prefetch(const View& view, uint64_t hash) {
    Counters(view, hash).Prefetch();
  }
  static bool Apply(const View& view, uint64_t hash) {
    return (Counters(view, hash).*Step)();
  }
};

}  // namespace

constexpr Lookups kCountingLookups = LookupsOf<OnCounters<&Counters::AllSet>>();
constexpr Adders kCountingAdders = AddersOf<OnCounters<&Counters::Increment>>();

bool RemoveCounted(const View& view, uint64_t hash) {
  const Counters counters(view, hash);
  if (!counters.AllSet()) return false;
  counters.Decrement();
  return true;
}

void MergeCounters(const uint8_t* from, size_t size, uint8_t* to) {
  for (size_t i = 0; i < size; ++i) {
    const auto sum = [&](uint32_t shift) {
      return std::min(kFull,
                      (from[i] >> shift & kFull) + (to[i] >> shift & kFull))
             << shift;
    };
    to[i] = static_cast<uint8_t>(sum(0) | sum(kCounterBits));
  }
}

void CountersToBits(const uint8_t* counters, size_t size, uint8_t* bits) {
  for (size_t i = 0; i < size / kCounterBits; ++i) {
    auto eight = Load<uint32_t>(counters + i * kCounterBits);
    // Fold each counter into its low bit, then close the gaps between those.
    eight |= eight >> 2;
    eight = (eight | eight >> 1) & 0x11111111;
    eight = (eight | eight >> 3) & 0x03030303;
    eight = (eight | eight >> 6) & 0x000F000F;
    bits[i] = static_cast<uint8_t>(eight | eight >> 12);
  }
}

}  // namespace bloomline::internal::changing
