#ifndef BLOOMLINE_REDIS_FILTER_STATS_H_
#define BLOOMLINE_REDIS_FILTER_STATS_H_

#include <cstdint>
#include <optional>

#include "filter/state.h"

namespace bloomline::redis::internal {

SharedFilterStats StatsOf(FilterState& filter);

// From a sample of the shards that are whole. Nothing if none is.
std::optional<uint64_t> EstimateKeys(const FilterState& filter,
                                     const Generation& generation,
                                     Deadline deadline);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_STATS_H_
