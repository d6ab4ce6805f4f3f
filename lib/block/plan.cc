#include "block/plan.h"

#include <algorithm>
#include <cstring>

#include "block/footer.h"
#include "bloomline/internal/bloom_geometry.h"

namespace bloomline::internal {
namespace {

// The widest fingerprint in [low, high] with which `solution` fits in `bytes`,
// given that `low` does.
compact::Width WidestThatFits(const compact::Solution& solution, size_t bytes,
                              compact::Width low, compact::Width high) {
  while (low < high) {
    const compact::Width middle = high - (high - low) / 2;
    if (solution.Bytes(middle) <= bytes) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

// The solver needs the widest fingerprint before the block's size is known, so
// this errs high: a block takes up to 10% more than its fingerprints alone.
compact::Width WidthToFill(uint64_t keys, compact::Width width,
                           RoomFor room_for) {
  const double bytes = static_cast<double>(keys) * width / compact::kOneBit / 8;
  const auto room = static_cast<double>(
      room_for(static_cast<size_t>(1.1 * bytes) + kFooterBytes));
  return static_cast<compact::Width>(
      std::clamp<double>(width * room / (compact::kColumnsPerKey * bytes),
                         width, compact::kMaxWidth));
}

}  // namespace

// Layout::kBloom is both the fallback and the ceiling: no block is larger.
BlockPlan::BlockPlan(const HashStore& hashes, const Geometry& geometry,
                     const Kernels& kernels, RoomFor room_for)
    : hashes_(hashes),
      kernels_(kernels),
      bloom_probes_(geometry.bloom_probes),
      key_count_(hashes.size()) {
  compact::Width solved_width = geometry.max_width;
  if (solved_width > 0 && hashes.size() > 0) {
    if (room_for)
      solved_width = WidthToFill(key_count_, solved_width, room_for);
    solution_ = compact::Solution::Solve(hashes, solved_width, kernels);
    if (solution_) key_count_ = solution_->key_count();
  }
  size_t bytes =
      bloom::LinesFor(key_count_, geometry.bloom_millibits) * bloom::kLineBytes;
  if (solution_ && solution_->Bytes(geometry.min_width) <= bytes) {
    width_ = WidestThatFits(*solution_, bytes, geometry.min_width,
                            geometry.max_width);
    bytes = solution_->Bytes(width_);
  } else {
    solution_.reset();
  }
  if (room_for && key_count_ > 0) {
    const size_t room = room_for(bytes + kFooterBytes) - kFooterBytes;
    if (solution_) {
      width_ = WidestThatFits(*solution_, room, width_, solved_width);
      bytes = solution_->Bytes(width_);
    } else {
      bytes = room - room % bloom::kLineBytes;
    }
  }
  size_ = bytes + kFooterBytes;
}

void BlockPlan::Write(uint32_t key_transform, uint8_t* out) const {
  Footer footer;
  footer.key_count = static_cast<uint32_t>(key_count_);
  footer.key_transform = key_transform;
  if (solution_) {
    footer.layout = Layout::kCompact;
    solution_->Write(width_, out, &footer);
  } else {
    footer.checks = bloom_probes_;
    const size_t bytes = size_ - kFooterBytes;
    std::memset(out, 0, bytes);
    hashes_.ForEachRun([&](const uint64_t* hashes, size_t count) {
      kernels_.fill_lines(hashes, count, bloom_probes_, out,
                          bytes / bloom::kLineBytes);
    });
  }
  WriteFooter(footer, out, size_);
}

}  // namespace bloomline::internal
