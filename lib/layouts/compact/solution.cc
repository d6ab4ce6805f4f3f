#include "layouts/compact/solution.h"

#include <algorithm>
#include <utility>

#include "layouts/compact/chains.h"
#include "layouts/compact/sorted_rows.h"

namespace bloomline::internal::compact {
namespace {

// Aims more keys at a slice than its 16 columns. The more, the fewer columns
// stay empty, but each bumped key costs a probe a second cache miss. So a large
// layer takes 16.8 and bumps 7%, and a small one, with more waste at its ends
// to make up for, takes 17.3 and bumps 10%.
uint32_t BucketsFor(uint64_t keys) {
  const uint64_t tenths_per_slice = keys >= 65536 ? 168 : 173;
  return static_cast<uint32_t>(
      std::max<uint64_t>(keys * 10 / tenths_per_slice, 1));
}

// Each chain wastes about eight columns at its ends, but a layer needs several
// chains to fill a vector, and their scratch space should fit in the L2 cache.
// The rule ignores the actual vector width, so that all paths agree.
uint32_t ChainLength(uint32_t slices) {
  return std::clamp<uint32_t>(DivideRoundingUp(slices, 8), 40, 128);
}

void CollectBumped(const Chains& chains, HashStore* bumped) {
  for (size_t slice = 0; slice < chains.slices; ++slice) {
    const uint32_t* starts = chains.cell_starts + slice * kCellsPerBucket;
    for (uint32_t row = starts[KeptCells(chains.thresholds[slice])];
         row < starts[kCellsPerBucket]; ++row) {
      bumped->Add(NextLayerHash(chains.rows[row]));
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
// pile up until a layer bumps far more than its usual tenth. Only then are they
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
  const uint32_t buckets = BucketsFor(hashes.size());
  const uint32_t slices = buckets + 1;
  SolvedLayer& layer = layers_.emplace_back();
  layer.buckets = buckets;
  layer.thresholds.reset(new uint8_t[slices]);
  layer.words.reset(new uint16_t[size_t{slices} * planes_]);

  struct alignas(64) CacheLine {
    uint8_t bytes[64];
  };
  const uint32_t length = ChainLength(slices);
  const std::unique_ptr<CacheLine[]> scratch(new CacheLine[DivideRoundingUp(
      ScratchBytes(std::min(length, slices), planes_, solver.lanes), 64)]);

  SortedRows sorted(hashes, buckets);
  HashStore bumped;
  for (uint32_t first = 0; first < slices; first += length * solver.lanes) {
    const uint32_t count = std::min(slices - first, length * solver.lanes);
    sorted.MoveTo(first, first + count);
    const Chains chains = {sorted.rows(),
                           sorted.cell_starts(),
                           count,
                           length,
                           planes_,
                           scratch.get(),
                           &layer.thresholds[first],
                           &layer.words[size_t{first} * planes_]};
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
      const uint16_t* words = &layer.words[slice * planes_];
      for (size_t bit = 0; bit < bits; ++bit, out += 2) Store(out, words[bit]);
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
