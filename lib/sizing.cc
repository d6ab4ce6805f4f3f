#include "bloomline/sizing.h"

#include <algorithm>
#include <cmath>

#include "block/footer.h"
#include "bloom/model.h"
#include "bloomline/builder.h"
#include "bloomline/internal/bloom_geometry.h"
#include "compact/geometry.h"
#include "compact/solution.h"

namespace bloomline {
namespace {

namespace bloom = internal::bloom;
namespace compact = internal::compact;
using compact::kOneBit;
using compact::Width;

// Two bits for each slice.
constexpr double kThresholdBitsPerColumn = 2.0 / compact::kSliceColumns;

double RateOfWidth(Width width) {
  return compact::Rate(compact::NarrowBits(width),
                       1.0 * compact::WideShare(width) / kOneBit);
}

double BitsPerKeyOfWidth(Width width) {
  return (1.0 * width / kOneBit + kThresholdBitsPerColumn) *
         compact::kColumnsPerKey;
}

Width ClampedWidth(double bits) {
  return static_cast<Width>(
      std::clamp<double>(bits * kOneBit, kOneBit, compact::kMaxWidth));
}

// The narrowest width whose rate is at most `rate`.
Width WidthForRate(double rate) {
  int exponent = 0;
  const double mantissa = std::frexp(rate, &exponent);  // In [0.5, 1).
  return ClampedWidth(std::ceil((2 - 2 * mantissa) * kOneBit) / kOneBit -
                      exponent);
}

Status CheckLayout(Layout layout) {
  if (layout == Layout::kBloom || layout == Layout::kCompact) return {};
  return {Status::Code::kInvalidArgument, "layout must be bloom or compact"};
}

}  // namespace

Sizing::Sizing() noexcept : Sizing(10000, 6) {}

Sizing::Sizing(uint32_t bloom_millibits, uint32_t bloom_probes) noexcept
    : geometry_{bloom_millibits, static_cast<uint8_t>(bloom_probes), 0, 0},
      rate_(bloom::Rate(bloom_millibits / 1000.0, bloom_probes)),
      bits_per_key_(bloom_millibits / 1000.0) {}

Sizing Sizing::Bloom(uint32_t millibits) noexcept {
  return {millibits, bloom::BestProbes(millibits / 1000.0)};
}

Status Sizing::ForBitsPerKey(Layout layout, double bits_per_key,
                             Sizing* sizing) noexcept {
  if (Status status = CheckLayout(layout); !status.ok()) return status;
  if (!(bits_per_key >= kMinBitsPerKey && bits_per_key <= kMaxBitsPerKey)) {
    return {Status::Code::kInvalidArgument,
            "bits per key must be between 1 and 64"};
  }
  *sizing = Bloom(static_cast<uint32_t>(std::lround(bits_per_key * 1000)));
  if (layout == Layout::kCompact) {
    *sizing = sizing->CompactInSameMemory(sizing->rate_);
  }
  return {};
}

Status Sizing::ForRate(Layout layout, double rate, Sizing* sizing) noexcept {
  if (Status status = CheckLayout(layout); !status.ok()) return status;
  if (!(rate >= kMinRate && rate <= kMaxRate)) {
    return {Status::Code::kInvalidArgument,
            "rate must be between 1e-9 and 0.9"};
  }
  *sizing = Bloom(bloom::MillibitsForRate(rate));
  if (layout == Layout::kCompact) *sizing = sizing->CompactAtRate(rate);
  return {};
}

Sizing Sizing::ForRun(SortedRun run) const noexcept {
  Sizing base = *this;
  // A compact sizing that fills its memory has outrun its own fallback.
  if (geometry_.max_width > geometry_.min_width) {
    base = Bloom(bloom::MillibitsForRate(rate_));
  }
  return run == SortedRun::kUpper ? base.CompactInSameMemory(rate_)
                                  : base.CompactAtRate(rate_);
}

Sizing Sizing::CompactAtRate(double rate) const noexcept {
  const Width width = WidthForRate(rate);
  // Only at rates near one half is the Bloom filter the smaller.
  if (BitsPerKeyOfWidth(width) * 1000 > geometry_.bloom_millibits) {
    return {geometry_.bloom_millibits, geometry_.bloom_probes};
  }
  Sizing sizing = *this;
  sizing.geometry_.min_width = sizing.geometry_.max_width = width;
  sizing.rate_ = RateOfWidth(width);
  sizing.bits_per_key_ = BitsPerKeyOfWidth(width);
  return sizing;
}

Sizing Sizing::CompactInSameMemory(double max_rate) const noexcept {
  Sizing sizing = CompactAtRate(max_rate);
  if (sizing.layout() == Layout::kBloom) return sizing;
  const double budget = geometry_.bloom_millibits / 1000.0;
  const Width least = sizing.geometry_.min_width;
  const Width usual = std::max(
      least,
      ClampedWidth(budget / compact::kColumnsPerKey - kThresholdBitsPerColumn));
  // No solution does better than one column for each key.
  sizing.geometry_.max_width =
      std::max(usual, ClampedWidth(budget - kThresholdBitsPerColumn));
  sizing.rate_ = RateOfWidth(usual);
  sizing.bits_per_key_ = std::min(budget, BitsPerKeyOfWidth(usual + 1));
  return sizing;
}

uint64_t Sizing::EstimateBytes(uint64_t keys) const noexcept {
  keys = std::min(keys, Builder::kMaxKeys);
  uint64_t bytes =
      bloom::LinesFor(keys, geometry_.bloom_millibits) * bloom::kLineBytes;
  if (layout() == Layout::kCompact) {
    // Chance, and the part-empty last layers, weigh more in a small filter.
    const auto count = static_cast<double>(keys);
    const double columns = count * 1.002 + 1.5 * std::sqrt(count) + 48;
    bytes = std::min(
        bytes, static_cast<uint64_t>(
                   columns * BitsPerKeyOfWidth(geometry_.max_width) / 8 + 32));
  }
  return bytes + internal::kFooterBytes;
}

uint64_t Sizing::EstimateKeys(uint64_t bytes) const noexcept {
  uint64_t low = 0;
  uint64_t high = Builder::kMaxKeys;
  while (low < high) {
    const uint64_t middle = high - (high - low) / 2;
    if (EstimateBytes(middle) <= bytes) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

}  // namespace bloomline
