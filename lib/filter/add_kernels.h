#ifndef BLOOMLINE_LIB_FILTER_ADD_KERNELS_H_
#define BLOOMLINE_LIB_FILTER_ADD_KERNELS_H_

// The blocked filter's single-writer add. See isa/kernels.h for how this file
// is included, and bloom/kernels.h for what it asks of `Isa`.

#include "bloom/kernels.h"
#include "isa/prelude.h"

namespace bloomline::internal::filter {

// It has the shape of a prober, whose answer is "was it new?".
template <typename Isa>
class AddKernels {
 public:
  static BLOOMLINE_INLINE bool Probe(const View& view, uint64_t hash) {
    return Add(Line(view, hash), hash, view.checks);
  }

  template <typename Key>
  BLOOMLINE_KERNEL static void ProbeBatch(const View& view, const Key* keys,
                                          size_t count,
                                          bool* was_new) noexcept {
    for (size_t done = 0; done < count; done += kBatch) {
      const size_t size = std::min(kBatch, count - done);
      uint64_t hashes[kBatch];
      for (size_t i = 0; i < size; ++i) {
        hashes[i] = HashKey(keys[done + i]);
        __builtin_prefetch(Line(view, hashes[i]));
      }
      if (was_new == nullptr) {
        bloom::LineKernels<Isa>::Fill(hashes, size, view.checks, Lines(view),
                                      view.layers[0].buckets);
        continue;
      }
      for (size_t i = 0; i < size; ++i) {
        was_new[done + i] = Probe(view, hashes[i]);
      }
    }
  }

 private:
  static BLOOMLINE_INLINE uint8_t* Lines(const View& view) {
    return const_cast<uint8_t*>(view.layers[0].bytes);
  }

  static BLOOMLINE_INLINE uint8_t* Line(const View& view, uint64_t hash) {
    return Lines(view) + bloom::LineOffset(hash, view.layers[0].buckets);
  }

  template <uint32_t kCount>
  static BLOOMLINE_INLINE bool AddRound(uint8_t* line, uint64_t hash) {
    const bool was_new = !Isa::HasBits(line, hash, kCount);
    typename Isa::Round round;
    Isa::Prepare(hash, &round);
    Isa::template SetBits<kCount>(line, round);
    return was_new;
  }

  static BLOOMLINE_INLINE bool Add(uint8_t* line, uint64_t hash,
                                   uint32_t probes) {
    bool was_new = false;
    for (; __builtin_expect(probes > bloom::kProbesPerRound, 0);
         probes -= bloom::kProbesPerRound) {
      was_new |= AddRound<bloom::kProbesPerRound>(line, hash);
      hash = bloom::NextRound(hash);
    }
    switch (probes) {
      case 1:
        return AddRound<1>(line, hash) || was_new;
      case 2:
        return AddRound<2>(line, hash) || was_new;
      case 3:
        return AddRound<3>(line, hash) || was_new;
      case 4:
        return AddRound<4>(line, hash) || was_new;
      case 5:
        return AddRound<5>(line, hash) || was_new;
      case 6:
        return AddRound<6>(line, hash) || was_new;
      case 7:
        return AddRound<7>(line, hash) || was_new;
      default:
        return AddRound<8>(line, hash) || was_new;
    }
  }
};

}  // namespace bloomline::internal::filter

#endif  // BLOOMLINE_LIB_FILTER_ADD_KERNELS_H_
