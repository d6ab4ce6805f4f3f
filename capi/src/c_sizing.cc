#include <exception>
#include <vector>

#include "bloomline/bloomline.h"
#include "bloomline/budget.h"
#include "bloomline/sizing.h"
#include "c_status.h"
#include "c_storage.h"

namespace {

using bloomline::Layout;
using bloomline::Sizing;
using bloomline::SortedRun;
using bloomline::Status;
using bloomline::capi::Invalid;
using bloomline::capi::Report;
using bloomline::capi::SizingOf;
using bloomline::capi::Store;

static_assert(Layout{BLOOMLINE_LAYOUT_BLOOM} == Layout::kBloom);
static_assert(Layout{BLOOMLINE_LAYOUT_COMPACT} == Layout::kCompact);

constexpr Status kNullSizing = Invalid("sizing is NULL");

Status MakeSizing(Status (*make)(Layout, double, Sizing*), int32_t layout,
                  double target, bloomline_sizing* sizing) {
  if (sizing == nullptr) return kNullSizing;
  // Checked here, as narrowing to Layout could turn a bad number into a good.
  if (layout != BLOOMLINE_LAYOUT_BLOOM && layout != BLOOMLINE_LAYOUT_COMPACT) {
    return Invalid(
        "layout must be BLOOMLINE_LAYOUT_BLOOM or BLOOMLINE_LAYOUT_COMPACT");
  }
  Sizing made;
  const Status status = make(static_cast<Layout>(layout), target, &made);
  if (status.ok()) Store(made, sizing);
  return status;
}

}  // namespace

int32_t bloomline_sizing_for_bits_per_key(int32_t layout, double bits_per_key,
                                          bloomline_sizing* sizing,
                                          const char** message) {
  return Report(MakeSizing(Sizing::ForBitsPerKey, layout, bits_per_key, sizing),
                message);
}

int32_t bloomline_sizing_for_rate(int32_t layout, double rate,
                                  bloomline_sizing* sizing,
                                  const char** message) {
  return Report(MakeSizing(Sizing::ForRate, layout, rate, sizing), message);
}

int32_t bloomline_sizing_for_run(const bloomline_sizing* target, int32_t run,
                                 bloomline_sizing* sizing,
                                 const char** message) {
  if (sizing == nullptr) return Report(kNullSizing, message);
  if (run != BLOOMLINE_RUN_UPPER && run != BLOOMLINE_RUN_LAST) {
    return Report(
        Invalid("run must be BLOOMLINE_RUN_UPPER or BLOOMLINE_RUN_LAST"),
        message);
  }
  const SortedRun sorted_run =
      run == BLOOMLINE_RUN_UPPER ? SortedRun::kUpper : SortedRun::kLast;
  Store(SizingOf(target).ForRun(sorted_run), sizing);
  return Report(Status(), message);
}

int32_t bloomline_sizing_layout(const bloomline_sizing* sizing) {
  return static_cast<int32_t>(SizingOf(sizing).layout());
}

double bloomline_sizing_rate(const bloomline_sizing* sizing) {
  return SizingOf(sizing).rate();
}

double bloomline_sizing_bits_per_key(const bloomline_sizing* sizing) {
  return SizingOf(sizing).bits_per_key();
}

uint64_t bloomline_sizing_estimate_bytes(const bloomline_sizing* sizing,
                                         uint64_t keys) {
  return SizingOf(sizing).EstimateBytes(keys);
}

uint64_t bloomline_sizing_estimate_keys(const bloomline_sizing* sizing,
                                        uint64_t bytes) {
  return SizingOf(sizing).EstimateKeys(bytes);
}

int32_t bloomline_allocate_budget(const uint64_t* keys, const double* misses,
                                  size_t count, uint64_t bytes,
                                  double min_bits_per_key,
                                  bloomline_sizing* sizings,
                                  const char** message) try {
  if (count > 0 &&
      (keys == nullptr || misses == nullptr || sizings == nullptr)) {
    return Report(Invalid("keys, misses or sizings is NULL"), message);
  }
  std::vector<bloomline::TableLoad> tables(count);
  for (size_t i = 0; i < count; ++i) tables[i] = {keys[i], misses[i]};
  std::vector<Sizing> made(count);
  const Status status = bloomline::AllocateBudget(
      tables.data(), count, bytes, min_bits_per_key, made.data());
  for (size_t i = 0; status.ok() && i < count; ++i) Store(made[i], &sizings[i]);
  return Report(status, message);
} catch (const std::exception&) {
  return Report({Status::Code::kOutOfMemory, "out of memory"}, message);
}

int32_t bloomline_thin_block(const void* block, size_t block_size, void* buffer,
                             size_t capacity, size_t* size,
                             const char** message) {
  if ((block == nullptr && block_size > 0) ||
      (buffer == nullptr && capacity > 0) || size == nullptr) {
    return Report(Invalid("block, buffer or size is NULL"), message);
  }
  return Report(
      bloomline::ThinBlock({static_cast<const char*>(block), block_size},
                           buffer, capacity, size),
      message);
}
