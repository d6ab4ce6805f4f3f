#ifndef BLOOMLINE_LIB_FILTER_CALLS_H_
#define BLOOMLINE_LIB_FILTER_CALLS_H_

// Makes the single and batch calls of a probe or an add from the three steps of
// an `Operation`: `Digest(key)`, `Prefetch(view, digest)`, and `Apply(view,
// digest)`, which answers "maybe?" or "was it new?".
//
// Kernels use this too, so it may hold only templates: see isa/kernels.h.

#include "isa/prelude.h"

namespace bloomline::internal::filter {

template <typename Operation>
class Calls {
 public:
  template <typename Key>
  BLOOMLINE_KERNEL static bool Probe(const View& view, Key key) noexcept {
    return Operation::Apply(view, Operation::Digest(key));
  }

  template <typename Key>
  static void ProbeBatch(const View& view, const Key* keys, size_t count,
                         bool* answers) noexcept {
    Pipeline<true>(view, keys, count, answers);
  }

  // The usual add has no answer to work out, and no registers to save. Aligned,
  // its speed does not depend on where the linker puts it.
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
    const bool answer = Probe(view, key);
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
constexpr Probes ProbesOf() {
  using Of = Calls<Operation>;
  return {Of::Probe, Of::Probe, Of::ProbeBatch, Of::ProbeBatch};
}

template <typename Operation>
constexpr Adders AddersOf() {
  using Of = Calls<Operation>;
  return {Of::Add, Of::Add, Of::AddBatch, Of::AddBatch};
}

// The first two steps of an operation on one line of the core's layout.
// `Operation` only gives each its own copy.
template <typename Operation>
struct OnLine {
  static BLOOMLINE_INLINE uint64_t Digest(std::string_view key) {
    return IsShort(key) ? HashKey(key) : Hash(key);
  }
  static BLOOMLINE_INLINE uint64_t Digest(uint64_t hash) { return hash; }

  static BLOOMLINE_INLINE uint8_t* Line(const View& view, uint64_t hash) {
    return const_cast<uint8_t*>(view.layers[0].bytes) +
           bloom::LineOffset(hash, view.layers[0].buckets);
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

}  // namespace bloomline::internal::filter

#endif  // BLOOMLINE_LIB_FILTER_CALLS_H_
