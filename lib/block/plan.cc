#include "block/plan.h"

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

}  // namespace

// Layout::kBloom is both the fallback and the ceiling: no block is larger.
BlockPlan::BlockPlan(const HashStore& hashes, const Geometry& geometry,
                     const Kernels& kernels)
    : hashes_(hashes),
      kernels_(kernels),
      bloom_probes_(geometry.bloom_probes),
      key_count_(hashes.size()) {
  if (geometry.max_width > 0 && hashes.size() > 0) {
    solution_ = compact::Solution::Solve(hashes, geometry.max_width, kernels);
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
