#include <memory>
#include <new>
#include <utility>

#include "bloomline/bloomline.h"
#include "bloomline/seek.h"
#include "c_keys.h"
#include "c_status.h"

using bloomline::SeekFilter;
using bloomline::Status;
using bloomline::capi::Bytes;
using bloomline::capi::Invalid;
using bloomline::capi::IsMissing;
using bloomline::capi::Report;

struct bloomline_seek_filter {
  SeekFilter filter;
};

static_assert(BLOOMLINE_SEEK_MAX_PRECISION == SeekFilter::kMaxPrecision);
static_assert(BLOOMLINE_SEEK_UNKNOWN ==
              static_cast<int>(SeekFilter::Bound::kUnknown));
static_assert(BLOOMLINE_SEEK_ABOVE ==
              static_cast<int>(SeekFilter::Bound::kAbove));
static_assert(BLOOMLINE_SEEK_NONE ==
              static_cast<int>(SeekFilter::Bound::kNone));

namespace {

constexpr Status kNoMemoryForSeeks = {Status::Code::kOutOfMemory,
                                      "out of memory for a seek filter"};

Status MakeHandle(SeekFilter filter, bloomline_seek_filter** handle) {
  *handle = new (std::nothrow) bloomline_seek_filter{std::move(filter)};
  return *handle == nullptr ? kNoMemoryForSeeks : Status();
}

}  // namespace

int32_t bloomline_seek_filter_build(const char* const* keys,
                                    const size_t* key_sizes, size_t count,
                                    int32_t precision,
                                    bloomline_seek_filter** filter,
                                    const char** message) {
  if (filter == nullptr) return Report(Invalid("filter is NULL"), message);
  *filter = nullptr;
  if (bloomline::capi::IsAnyKeyMissing(keys, key_sizes, count)) {
    return Report(Invalid("a key is NULL"), message);
  }
  const std::unique_ptr<std::string_view[]> views(new (std::nothrow)
                                                      std::string_view[count]);
  if (views == nullptr) return Report(kNoMemoryForSeeks, message);
  for (size_t i = 0; i < count; ++i) views[i] = Bytes(keys[i], key_sizes[i]);
  SeekFilter built;
  const Status status =
      SeekFilter::Build(views.get(), count, precision, &built);
  return Report(status.ok() ? MakeHandle(std::move(built), filter) : status,
                message);
}

int32_t bloomline_seek_filter_thin(const bloomline_seek_filter* filter,
                                   int32_t precision,
                                   bloomline_seek_filter** thinner,
                                   const char** message) {
  if (thinner == nullptr) return Report(Invalid("thinner is NULL"), message);
  *thinner = nullptr;
  if (filter == nullptr) return Report(Invalid("filter is NULL"), message);
  SeekFilter thinned;
  const Status status = filter->filter.Thin(precision, &thinned);
  return Report(status.ok() ? MakeHandle(std::move(thinned), thinner) : status,
                message);
}

void bloomline_seek_filter_destroy(bloomline_seek_filter* filter) {
  delete filter;
}

int32_t bloomline_seek_filter_lower_bound(const bloomline_seek_filter* filter,
                                          const void* target,
                                          size_t target_size, void* bound,
                                          size_t capacity, size_t* bound_size) {
  if (bound_size == nullptr) return BLOOMLINE_SEEK_UNKNOWN;
  *bound_size = 0;
  if (filter == nullptr || IsMissing(target, target_size) ||
      IsMissing(bound, capacity)) {
    return BLOOMLINE_SEEK_UNKNOWN;
  }
  return static_cast<int32_t>(filter->filter.LowerBound(
      Bytes(target, target_size), static_cast<char*>(bound), capacity,
      bound_size));
}

bool bloomline_seek_filter_may_contain_range(
    const bloomline_seek_filter* filter, const void* low, size_t low_size,
    const void* high, size_t high_size) {
  return filter == nullptr || IsMissing(low, low_size) ||
         IsMissing(high, high_size) ||
         filter->filter.MayContainRange(Bytes(low, low_size),
                                        Bytes(high, high_size));
}

int32_t bloomline_seek_filter_precision(const bloomline_seek_filter* filter) {
  return filter == nullptr ? 0 : filter->filter.precision();
}

size_t bloomline_seek_filter_memory_bytes(const bloomline_seek_filter* filter) {
  return filter == nullptr ? 0
                           : sizeof(*filter) + filter->filter.memory_bytes();
}
