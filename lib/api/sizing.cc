#include "bloomline/sizing.h"

#include <algorithm>
#include <cmath>

#include "bloomline/builder.h"
#include "dispatch/table.h"

namespace bloomline {
namespace {

using internal::kFallbackLayout;
using internal::ModelOf;
using internal::Setting;

uint32_t Millibits(double bits_per_key) {
  return static_cast<uint32_t>(std::lround(bits_per_key * 1000));
}

Setting FallbackIn(uint32_t millibits) {
  return ModelOf(kFallbackLayout).ForMemory(millibits, /*max_rate=*/1);
}

Setting FallbackAt(double rate) {
  return ModelOf(kFallbackLayout).ForRate(rate);
}

Status CheckLayout(Layout layout) {
  if (internal::LayoutTable::kPortable.Find(layout) != nullptr) return {};
  return {Status::Code::kInvalidArgument,
          "layout must be a known one, such as bloom or compact"};
}

}  // namespace

Sizing::Sizing() noexcept
    : Sizing(kFallbackLayout, FallbackIn(10000), 1, Spend::kLeast) {}

Sizing::Sizing(Layout layout, const Setting& fallback, double max_rate,
               Spend spend) noexcept
    : fallback_millibits_(Millibits(fallback.bits_per_key)) {
  Setting setting = fallback;
  if (layout != kFallbackLayout) {
    setting = ModelOf(layout).ForRate(max_rate);
    if (setting.bits_per_key * 1000 > fallback_millibits_) {
      // At rates near one half, the fallback can be the smaller of the two.
      layout = kFallbackLayout;
      setting = fallback;
    } else if (spend == Spend::kAsMuchAsFallback) {
      setting = ModelOf(layout).ForMemory(fallback_millibits_, max_rate);
    }
  }
  recipe_ = {layout, setting.parameters, fallback.parameters};
  fills_memory_ = setting.fills_memory;
  rate_ = setting.rate;
  bits_per_key_ = setting.bits_per_key;
}

Status Sizing::ForBitsPerKey(Layout layout, double bits_per_key,
                             Sizing* sizing) noexcept {
  if (Status status = CheckLayout(layout); !status.ok()) return status;
  if (!(bits_per_key >= kMinBitsPerKey && bits_per_key <= kMaxBitsPerKey)) {
    return {Status::Code::kInvalidArgument,
            "bits per key must be between 1 and 64"};
  }
  const Setting fallback = FallbackIn(Millibits(bits_per_key));
  *sizing = {layout, fallback, fallback.rate, Spend::kAsMuchAsFallback};
  return {};
}

Status Sizing::ForRate(Layout layout, double rate, Sizing* sizing) noexcept {
  if (Status status = CheckLayout(layout); !status.ok()) return status;
  if (!(rate >= kMinRate && rate <= kMaxRate)) {
    return {Status::Code::kInvalidArgument,
            "rate must be between 1e-9 and 0.9"};
  }
  *sizing = {layout, FallbackAt(rate), rate, Spend::kLeast};
  return {};
}

Sizing Sizing::ForRun(SortedRun run) const noexcept {
  // A sizing that fills its fallback's memory has a lower rate than that
  // fallback, so it needs a larger one to keep its rate as the target.
  const Setting fallback =
      fills_memory_ ? FallbackAt(rate_) : FallbackIn(fallback_millibits_);
  return {Layout::kCompact, fallback, rate_,
          run == SortedRun::kUpper ? Spend::kAsMuchAsFallback : Spend::kLeast};
}

uint64_t Sizing::EstimateBytes(uint64_t keys) const noexcept {
  keys = std::min(keys, Builder::kMaxKeys);
  return internal::kFooterBytes +
         std::min(
             ModelOf(layout()).EstimateBytes(recipe_.parameters, keys),
             ModelOf(kFallbackLayout).EstimateBytes(recipe_.fallback, keys));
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
