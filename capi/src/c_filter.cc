// Making and describing filters, and their holder.

#include "c_filter.h"

#include <utility>

#include "bloomline/filter_holder.h"

struct bloomline_filter_holder {
  bloomline::FilterHolder filters;
};

namespace {

using bloomline::Filter;
using bloomline::FilterKind;
using bloomline::FilterOptions;
using bloomline::FilterStats;
using bloomline::Status;
using namespace bloomline::capi;

static_assert(FilterKind{BLOOMLINE_KIND_BLOCKED} == FilterKind::kBlocked);
static_assert(FilterKind{BLOOMLINE_KIND_CONCURRENT} == FilterKind::kConcurrent);
static_assert(FilterKind{BLOOMLINE_KIND_CLASSIC} == FilterKind::kClassic);
static_assert(FilterKind{BLOOMLINE_KIND_COUNTING} == FilterKind::kCounting);
static_assert(FilterKind{BLOOMLINE_KIND_SCALABLE} == FilterKind::kScalable);
static_assert(FilterKind{BLOOMLINE_KIND_FROZEN} == FilterKind::kFrozen);

constexpr Status kNullHolder = Invalid("holder is NULL");

Status ReadOptions(const bloomline_filter_options* from, FilterOptions* to) {
  if (from == nullptr) return Invalid("options is NULL");
  if (Status status = CheckOptions(*from); !status.ok()) return status;
  if (from->reserved != 0) return bloomline::internal::kNewerOption;
  if (from->kind != 0) to->kind = ToEnum<FilterKind>(from->kind);
  if (from->rate != 0) to->rate = from->rate;
  to->capacity = from->capacity;
  to->max_bytes = MaxBytesOrDefault(from->max_bytes);
  return {};
}

Status WriteStats(const FilterStats& from, bloomline_filter_stats* to) {
  if (to == nullptr) return Invalid("stats is NULL");
  if (!bloomline::internal::IsInitialised(*to)) {
    return Invalid("stats needs bloomline_filter_stats_init() with its size");
  }
  to->kind = static_cast<int32_t>(from.kind);
  to->layout = static_cast<int32_t>(from.layout);
  to->probes = from.probes;
  to->stages = from.stages;
  to->bytes = from.bytes;
  to->capacity = from.capacity;
  to->target_rate = from.target_rate;
  to->fill = from.fill;
  to->estimated_keys = from.estimated_keys;
  to->rate = from.rate;
  to->saturated = from.saturated ? 1 : 0;
  return {};
}

}  // namespace

void bloomline_filter_options_init(bloomline_filter_options* options,
                                   size_t struct_size) {
  InitStruct(options, struct_size);
}

int32_t bloomline_filter_create(const bloomline_filter_options* options,
                                bloomline_filter** filter,
                                const char** message) {
  return MakeHandle(filter, message, [&](Filter* made) {
    FilterOptions read;
    const Status status = ReadOptions(options, &read);
    return status.ok() ? Filter::Create(read, made) : status;
  });
}

void bloomline_filter_destroy(bloomline_filter* filter) { delete filter; }

int32_t bloomline_filter_kind(const bloomline_filter* filter) {
  return filter != nullptr ? static_cast<int32_t>(filter->keys.kind())
                           : BLOOMLINE_KIND_FROZEN;
}

bool bloomline_filter_read_only(const bloomline_filter* filter) {
  return filter == nullptr || filter->keys.read_only();
}

void bloomline_filter_stats_init(bloomline_filter_stats* stats,
                                 size_t struct_size) {
  InitStruct(stats, struct_size);
}

int32_t bloomline_filter_get_stats(const bloomline_filter* filter,
                                   bloomline_filter_stats* stats,
                                   const char** message) {
  if (filter == nullptr) return Report(kNullFilter, message);
  return Report(WriteStats(filter->keys.Stats(), stats), message);
}

int32_t bloomline_filter_plan(const bloomline_filter_options* options,
                              bloomline_filter_stats* stats,
                              const char** message) {
  FilterOptions read;
  FilterStats planned;
  Status status = ReadOptions(options, &read);
  if (status.ok()) status = Filter::Plan(read, &planned);
  return Report(status.ok() ? WriteStats(planned, stats) : status, message);
}

int32_t bloomline_filter_holder_create(bloomline_filter_holder** holder,
                                       const char** message) {
  if (holder == nullptr) return Report(kNullHolder, message);
  *holder = new (std::nothrow) bloomline_filter_holder;
  return Report(*holder != nullptr ? Status() : kNoMemoryForHandle, message);
}

void bloomline_filter_holder_destroy(bloomline_filter_holder* holder) {
  delete holder;
}

int32_t bloomline_filter_holder_get(const bloomline_filter_holder* holder,
                                    bloomline_filter** filter,
                                    const char** message) {
  return MakeHandle(filter, message, [&](Filter* made) {
    if (holder == nullptr) return kNullHolder;
    *made = holder->filters.Get();
    return Status();
  });
}

int32_t bloomline_filter_holder_swap(bloomline_filter_holder* holder,
                                     bloomline_filter* filter,
                                     const char** message) {
  if (holder == nullptr) return Report(kNullHolder, message);
  if (filter == nullptr) return Report(kNullFilter, message);
  filter->keys = holder->filters.Swap(std::move(filter->keys));
  return Report(Status(), message);
}
