#ifndef BLOOMLINE_LIB_FILTER_OPERATION_H_
#define BLOOMLINE_LIB_FILTER_OPERATION_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "bloomline/hash.h"
#include "bloomline/internal/bloom_geometry.h"
#include "filter/body.h"

// Makes the single and batch calls of a probe or an add from its three steps:
// `Digest(key)`, `Prefetch(view, digest)` and `Apply(view, digest)`.
namespace bloomline::internal::filter {

template <typename Operation, typename Key>
__attribute__((flatten)) bool ApplyToOne(const View& view, Key key) noexcept {
  return Operation::Apply(view, Operation::Digest(key));
}

template <typename Operation, typename Key>
__attribute__((flatten)) void ApplyToBatch(const View& view, const Key* keys,
                                           size_t count,
                                           bool* answers) noexcept {
  constexpr size_t kGroup = 32;
  for (size_t done = 0; done < count; done += kGroup) {
    const size_t size = std::min(kGroup, count - done);
    decltype(Operation::Digest(*keys)) digests[kGroup];
    for (size_t i = 0; i < size; ++i) {
      digests[i] = Operation::Digest(keys[done + i]);
      Operation::Prefetch(view, digests[i]);
    }
    for (size_t i = 0; i < size; ++i) {
      const bool answer = Operation::Apply(view, digests[i]);
      if (answers != nullptr) answers[done + i] = answer;
    }
  }
}

template <typename Operation>
constexpr Probes CallsOf() {
  return {ApplyToOne<Operation, std::string_view>,
          ApplyToOne<Operation, uint64_t>,
          ApplyToBatch<Operation, std::string_view>,
          ApplyToBatch<Operation, uint64_t>};
}

// The first step of every operation on the core's hash.
struct CoreDigest {
  static uint64_t Digest(std::string_view key) { return Hash(key); }
  static uint64_t Digest(uint64_t hash) { return hash; }
};

// Calls `visit(position)` for each of a hash's positions in its line.
template <typename Visit>
BLOOMLINE_INLINE void ForEachPosition(uint64_t hash, uint32_t probes,
                                      const Visit& visit) {
  for (;; hash = bloom::NextRound(hash)) {
    BLOOMLINE_UNROLL
    for (uint32_t probe = 0; probe < bloom::kProbesPerRound; ++probe) {
      visit(bloom::BitPosition(hash, probe));
      if (--probes == 0) return;
    }
  }
}

}  // namespace bloomline::internal::filter

#endif  // BLOOMLINE_LIB_FILTER_OPERATION_H_
