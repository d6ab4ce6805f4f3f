// One array of bits, probed by Kirsch and Mitzenmacher's double hashing. The
// positions are those of Guava's two strategies.

#include <algorithm>

#include "changing/calls.h"
#include "changing/errors.h"
#include "changing/kinds.h"
#include "changing/murmur3.h"

namespace bloomline::internal::changing {
namespace {

template <HashScheme Scheme>
struct ClassicLookup {
  static murmur3::Digest Digest(std::string_view key) {
    return murmur3::Hash(key);
  }

  static uint64_t Position(const View& view, murmur3::Digest digest,
                           uint32_t probe) {
    const uint64_t bits = Units(view) * 64;
    if (Scheme == HashScheme::kGuava64) {
      return ((digest.low + probe * digest.high) & INT64_MAX) % bits;
    }
    const auto sum =
        static_cast<uint32_t>(digest.low + (probe + 1) * (digest.low >> 32));
    return (sum > INT32_MAX ? ~sum : sum) % bits;
  }

  // Most absent keys are found out by the first two.
  static void Prefetch(const View& view, murmur3::Digest digest) {
    __builtin_prefetch(view.bytes + Position(view, digest, 0) / 8);
    __builtin_prefetch(view.bytes + Position(view, digest, 1) / 8);
  }

  static bool Apply(const View& view, murmur3::Digest digest) {
    for (uint32_t probe = 0; probe < ProbesPerKey(view); ++probe) {
      const uint64_t position = Position(view, digest, probe);
      if ((view.bytes[position / 8] >> position % 8 & 1) == 0) return false;
    }
    return true;
  }
};

template <HashScheme Scheme>
struct ClassicAdd : ClassicLookup<Scheme> {
  static bool Apply(const View& stage, murmur3::Digest digest) {
    // A copy, or the compiler would reload the stage after each byte stored.
    const View view = stage;
    uint32_t all = 1;
    for (uint32_t probe = 0; probe < ProbesPerKey(view); ++probe) {
      const uint64_t position = ClassicAdd::Position(view, digest, probe);
      uint8_t& byte = MutableBytes(view)[position / 8];
      all &= byte >> position % 8;
      byte |= 1 << position % 8;
    }
    return all == 0;
  }
};

// Prefetching every position means computing each twice. That pays only in a
// batch, where the memory has time to arrive before the add.
template <HashScheme Scheme>
struct ClassicBatchAdd : ClassicAdd<Scheme> {
  static void Prefetch(const View& view, murmur3::Digest digest) {
    for (uint32_t probe = 0; probe < ProbesPerKey(view); ++probe) {
      __builtin_prefetch(view.bytes +
                         ClassicBatchAdd::Position(view, digest, probe) / 8);
    }
  }
};

// The positions come from MurmurHash3 of the key, so a caller's XXH3 hash
// cannot rule a key out.
bool Maybe(const View& /*view*/, uint64_t /*hash*/) noexcept { return true; }

void AllMaybe(const View& /*view*/, const uint64_t* /*hashes*/, size_t count,
              bool* answers) noexcept {
  std::fill_n(answers, count, true);
}

template <typename... Arguments>
Status RefuseHashes(Arguments... /*arguments*/) noexcept {
  return InvalidArgument("a classic filter takes keys, not hashes");
}

template <HashScheme Scheme, typename Of = Calls<ClassicLookup<Scheme>>>
constexpr Lookups kLookups = {Of::Run, Maybe, Of::LookUpBatch, AllMaybe};

template <HashScheme Scheme>
constexpr Adders kAdders = {Calls<ClassicAdd<Scheme>>::Add, RefuseHashes,
                            Calls<ClassicBatchAdd<Scheme>>::AddBatch,
                            RefuseHashes};

}  // namespace

const Lookups& ClassicLookups(HashScheme scheme) {
  return scheme == HashScheme::kGuava64 ? kLookups<HashScheme::kGuava64>
                                        : kLookups<HashScheme::kGuava32>;
}

const Adders& ClassicAdders(HashScheme scheme) {
  return scheme == HashScheme::kGuava64 ? kAdders<HashScheme::kGuava64>
                                        : kAdders<HashScheme::kGuava32>;
}

}  // namespace bloomline::internal::changing
