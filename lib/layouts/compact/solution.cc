#include "layouts/compact/solution.h"

#include <algorithm>
#include <utility>

#include "layouts/compact/chains.h"
#include "layouts/compact/sorted_rows.h"

namespace bloomline::internal::compact {
namespace {

// Aims more keys at a slice than its 16 columns. The more, the fewer columns
// stay empty, but the more keys are bumped, and those are slower to look up.
uint32_t BucketsFor(uint64_t keys, bool is_top_layer) {
  // A further layer would cost two slices, so try to make this one the last.
  // Its final slice belongs to no bucket of its own, and holds about 12 keys.
  if (keys <= 200) {
    return DivideRoundingUp(std::max<uint64_t>(keys, 13) - 12, kSliceColumns);
  }
  double keys_per_slice = 19;  // Bumps 16%, but few lookups come this deep.
  if (is_top_layer) {
    // These bump 7% and 10%. A small filter has its fixed costs to make up for.
    keys_per_slice = keys >= 65536 ? 16.75 : 17.5;
  }
  return static_cast<uint32_t>(static_cast<double>(keys) / keys_per_slice);
}

// Each chain wastes about eight columns at its ends, so long chains save
// memory. But a layer needs several to fill a vector, and their scratch space
// should fit in the L2 cache. The rule ignores the actual vector width, so that
// all instruction sets write the same bytes.
uint32_t ChainLength(uint32_t slices) {
  const uint64_t chains =
      slices <= 1024 ? std::min<uint64_t>(DivideRoundingUp(slices, 80), 8)
                     : 16 * DivideRoundingUp(slices, 16 * 192);
  return DivideRoundingUp(slices, chains);
}

void CollectBumped(const Chains& chains, HashStore* bumped) {
  // A branch on each threshold would often be mispredicted, so this finds the
  // buckets that bump as a mask, 64 at a time.
  for (size_t first = 0; first < chains.slices; first += 64) {
    const uint8_t* const thresholds = chains.thresholds + first;
    uint64_t bumping = 0;
    for (size_t i = std::min<size_t>(64, chains.slices - first); i-- > 0;) {
      bumping = 2 * bumping + (KeptCells(thresholds[i]) < kCellsPerBucket);
    }
    for (; bumping != 0; bumping &= bumping - 1) {
      const size_t i = __builtin_ctzll(bumping);
      const uint32_t* starts =
          chains.cell_starts + (first + i) * kCellsPerBucket;
      for (uint32_t row = starts[KeptCells(thresholds[i])];
           row < starts[kCellsPerBucket]; ++row) {
        bumped->Add(NextLayerHash(chains.rows[row]));
      }
    }
  }
}

}  // namespace

std::optional<Solution> Solution::Solve(const HashStore& hashes,
                                        Width max_width, const Solver& solver) {
  Solution solution(max_width);
  Outcome outcome = solution.AddLayers(hashes, solver);
  if (outcome == Outcome::kTooManyRepeats) {
    solution.layers_.clear();
    outcome = solution.AddLayers(hashes.Distinct(), solver);
  }
  if (outcome != Outcome::kSolved) return std::nullopt;
  return solution;
}

// Equal hashes make dependent rows, so they are always bumped together, and
// pile up until a layer bumps far more than its usual share. Only then are they
// looked for, so that distinct keys pay nothing.
Solution::Outcome Solution::AddLayers(const HashStore& hashes,
                                      const Solver& solver) {
  key_count_ = hashes.size();
  uint64_t offered = hashes.size();
  HashStore bumped = AddLayer(hashes, solver);
  while (bumped.size() > 0) {
    if (bumped.size() > offered / 4) {
      const uint64_t with_repeats = bumped.size();
      bumped = bumped.Distinct();
      key_count_ -= with_repeats - bumped.size();
      // Each repeat has also cost the layers so far several columns.
      if (hashes.size() - key_count_ > hashes.size() / 1024) {
        return Outcome::kTooManyRepeats;
      }
    }
    if (layers_.size() == kMaxLayers) return Outcome::kTooManyLayers;
    offered = bumped.size();
    bumped = AddLayer(bumped, solver);
  }
  return Outcome::kSolved;
}

HashStore Solution::AddLayer(const HashStore& hashes, const Solver& solver) {
  const uint32_t buckets = BucketsFor(hashes.size(), layers_.empty());
  const uint32_t slices = buckets + 1;
  SolvedLayer& layer = layers_.emplace_back();
  layer.buckets = buckets;
  layer.thresholds.reset(new uint8_t[slices]);
  layer.word_pairs.reset(new uint32_t[slices * WordPairs(planes_)]);

  struct alignas(64) CacheLine {
    uint8_t bytes[64];
  };
  const uint32_t length = ChainLength(slices);
  const uint32_t lanes =
      slices <= kFewChains * length ? kFewChains : solver.lanes;
  const std::unique_ptr<CacheLine[]> scratch(new CacheLine[DivideRoundingUp(
      ScratchBytes(length, planes_, lanes), 64)]);

  SortedRows sorted(hashes, buckets);
  HashStore bumped;
  for (uint32_t first = 0; first < slices; first += length * lanes) {
    const uint32_t count = std::min(slices - first, length * lanes);
    sorted.MoveTo(first, first + count);
    const Chains chains = {sorted.rows(),
                           sorted.cell_starts(),
                           count,
                           length,
                           planes_,
                           scratch.get(),
                           &layer.thresholds[first],
                           &layer.word_pairs[first * WordPairs(planes_)]};
    solver.solve(chains);
    CollectBumped(chains, &bumped);
  }
  return bumped;
}

size_t Solution::Bytes(Width width) const {
  size_t bytes = 0;
  for (const SolvedLayer& layer : layers_) {
    bytes += LayerBytes(layer.buckets, width) + kTableEntryBytes;
  }
  return bytes;
}

void Solution::Write(Width width, uint8_t* out, Footer* footer) const {
  footer->parameter = static_cast<uint8_t>(NarrowBits(width));
  footer->fraction = static_cast<uint16_t>(WideShare(width));
  for (const SolvedLayer& layer : layers_) {
    footer->table[footer->table_size++] = layer.buckets;
    const uint32_t narrow = NarrowGroups(layer.buckets, WideShare(width));
    for (size_t slice = 0; slice <= layer.buckets; ++slice) {
      const size_t bits =
          NarrowBits(width) + (slice / kBucketsPerGroup >= narrow);
      // An odd count writes one word too many. What follows replaces it: the
      // next slice, the thresholds, or the table of layers.
      const uint32_t* pairs = &layer.word_pairs[slice * WordPairs(planes_)];
      for (size_t i = 0; i < WordPairs(bits); ++i) Store(out + 4 * i, pairs[i]);
      out += 2 * bits;
      if (slice % kBucketsPerGroup != 1) continue;
      const size_t first = slice - 1;
      const size_t count =
          std::min<size_t>(kBucketsPerGroup, layer.buckets - first);
      uint32_t packed = 0;
      for (size_t i = 0; i < count; ++i)
        packed |= layer.thresholds[first + i] << (2 * i);
      *out++ = static_cast<uint8_t>(packed);
    }
  }
}

}  // namespace bloomline::internal::compact
