// One array of bits, probed by Kirsch and Mitzenmacher's double hashing. The
// positions are those of Guava's two strategies.

#include <algorithm>

#include "filter/calls.h"
#include "filter/errors.h"
#include "filter/kinds.h"
#include "filter/murmur3.h"

namespace bloomline::internal::filter {
namespace {

template <HashScheme Scheme>
struct ClassicProbe {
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
    __builtin_prefetch(Bytes(view) + Position(view, digest, 0) / 8);
    __builtin_prefetch(Bytes(view) + Position(view, digest, 1) / 8);
  }

  static bool Apply(const View& view, murmur3::Digest digest) {
    for (uint32_t probe = 0; probe < view.checks; ++probe) {
      const uint64_t position = Position(view, digest, probe);
      if ((Bytes(view)[position / 8] >> position % 8 & 1) == 0) return false;
    }
    return true;
  }
};

template <HashScheme Scheme>
struct ClassicAdd : ClassicProbe<Scheme> {
  static bool Apply(const View& stage, murmur3::Digest digest) {
    const View view = stage;  // Else each store might have changed it.
    uint32_t all = 1;
    for (uint32_t probe = 0; probe < view.checks; ++probe) {
      const uint64_t position = ClassicAdd::Position(view, digest, probe);
      uint8_t& byte = MutableBytes(view)[position / 8];
      all &= byte >> position % 8;
      byte |= 1 << position % 8;
    }
    return all == 0;
  }
};

// Working out each position twice pays only when the add comes much later.
template <HashScheme Scheme>
struct ClassicBatchAdd : ClassicAdd<Scheme> {
  static void Prefetch(const View& view, murmur3::Digest digest) {
    for (uint32_t probe = 0; probe < view.checks; ++probe) {
      __builtin_prefetch(Bytes(view) +
                         ClassicBatchAdd::Position(view, digest, probe) / 8);
    }
  }
};

// The core's hash says nothing about these positions.
bool Maybe(const View& /*view*/, uint64_t /*hash*/) noexcept { return true; }

void AllMaybe(const View& /*view*/, const uint64_t* /*hashes*/, size_t count,
              bool* answers) noexcept {
  std::fill_n(answers, count, true);
}

template <typename... Arguments>
Status RefuseHashes(Arguments... /*arguments*/) noexcept {
  return InvalidArgument("a classic filter takes keys, not hashes");
}

template <HashScheme Scheme, typename Of = Calls<ClassicProbe<Scheme>>>
constexpr Probes kProbes = {Of::Probe, Maybe, Of::ProbeBatch, AllMaybe};

template <HashScheme Scheme>
constexpr Adders kAdders = {Calls<ClassicAdd<Scheme>>::Add, RefuseHashes,
                            Calls<ClassicBatchAdd<Scheme>>::AddBatch,
                            RefuseHashes};

}  // namespace

const Probes& ClassicProbes(HashScheme scheme) {
  return scheme == HashScheme::kGuava64 ? kProbes<HashScheme::kGuava64>
                                        : kProbes<HashScheme::kGuava32>;
}

const Adders& ClassicAdders(HashScheme scheme) {
  return scheme == HashScheme::kGuava64 ? kAdders<HashScheme::kGuava64>
                                        : kAdders<HashScheme::kGuava32>;
}

}  // namespace bloomline::internal::filter
