#ifndef BLOOMLINE_LIB_CHANGING_CALLS_H_
#define BLOOMLINE_LIB_CHANGING_CALLS_H_

// Makes the single and batch calls of a lookup or an add from the three steps
// of an `Operation`: `Digest(key)`, `Prefetch(view, digest)`, and `Apply(view,
// digest)`, which answers "maybe?" or "was it new?".

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "bloomline/hash.h"
#include "bloomline/internal/key_hash.h"
#include "changing/stage.h"
#include "layouts/bloom/geometry.h"
#include "primitives/target.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal::changing {

template <typename Operation>
class Calls {
 public:
  template <typename Key>
  BLOOMLINE_KERNEL static bool Run(const View& view, Key key) noexcept {
    return Operation::Apply(view, Operation::Digest(key));
  }

  template <typename Key>
  static void LookUpBatch(const View& view, const Key* keys, size_t count,
                          bool* answers) noexcept {
    Pipeline<true>(view, keys, count, answers);
  }

  // The usual add, of a short key and without `was_new`, is kept apart from the
  // rest so that it saves no registers. Without the alignment, its speed would
  // depend on where the linker puts it.
  template <typename Key>
  BLOOMLINE_KERNEL __attribute__((aligned(64))) static Status Add(
      const View& view, Key key, bool* was_new) noexcept {
    if constexpr (std::is_same_v<Key, std::string_view>) {
      if (!IsShort(key)) return AddInFull(view, key, was_new);
    }
    if (was_new != nullptr) return AddInFull(view, key, was_new);
    const auto digest = Operation::Digest(key);
    Operation::Prefetch(view, digest);
    Operation::Apply(view, digest);
    return {};
  }

  template <typename Key>
  static Status AddBatch(const View& view, const Key* keys, size_t count,
                         bool* was_new) noexcept {
    was_new != nullptr ? Pipeline<true>(view, keys, count, was_new)
                       : Pipeline<false>(view, keys, count, nullptr);
    return {};
  }

 private:
  template <typename Key>
  __attribute__((noinline)) static Status AddInFull(const View& view, Key key,
                                                    bool* was_new) noexcept {
    const bool answer = Run(view, key);
    if (was_new != nullptr) *was_new = answer;
    return {};
  }

  // Each key is prefetched kBatch keys before its turn, so that the memory is
  // kept busy while earlier ones are applied.
  template <bool kAnswer, typename Key>
  BLOOMLINE_KERNEL static void Pipeline(const View& view, const Key* keys,
                                        size_t count, bool* answers) {
    decltype(Operation::Digest(*keys)) ring[kBatch];
    const auto fetch = [&](size_t i) {
      ring[i % kBatch] = Operation::Digest(keys[i]);
      Operation::Prefetch(view, ring[i % kBatch]);
    };
    const auto apply = [&](size_t i, auto digest) {
      const bool answer = Operation::Apply(view, digest);
      if (kAnswer) answers[i] = answer;
    };
    const size_t ahead = std::min(count, kBatch);
    for (size_t i = 0; i < ahead; ++i) fetch(i);
    size_t i = 0;
    for (; i < count - ahead; ++i) {
      const auto digest = ring[i % kBatch];
      fetch(i + kBatch);
      apply(i, digest);
    }
    for (; i < count; ++i) apply(i, ring[i % kBatch]);
  }
};

template <typename Operation>
constexpr Lookups LookupsOf() {
  using Of = Calls<Operation>;
  return {Of::Run, Of::Run, Of::LookUpBatch, Of::LookUpBatch};
}

template <typename Operation>
constexpr Adders AddersOf() {
  using Of = Calls<Operation>;
  return {Of::Add, Of::Add, Of::AddBatch, Of::AddBatch};
}

// The first two steps of an operation on one line of the `bloom` layout. It is
// a template so that each instruction set gets its own copy.
template <typename Operation>
struct OnLine {
  static BLOOMLINE_INLINE uint64_t Digest(std::string_view key) {
    return IsShort(key) ? HashKey(key) : Hash(key);
  }
  static BLOOMLINE_INLINE uint64_t Digest(uint64_t hash) { return hash; }

  static BLOOMLINE_INLINE uint8_t* Line(const View& view, uint64_t hash) {
    return MutableBytes(view) + bloom::LineOffset(hash, Units(view));
  }

  static BLOOMLINE_INLINE void Prefetch(const View& view, uint64_t hash) {
    __builtin_prefetch(Line(view, hash));
  }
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

}  // namespace bloomline::internal::changing
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_CHANGING_CALLS_H_
