#ifndef BLOOMLINE_REDIS_FILTER_STATS_H_
#define BLOOMLINE_REDIS_FILTER_STATS_H_

#include "filter/state.h"

namespace bloomline::redis::internal {

SharedFilterStats StatsOf(FilterState& filter);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_STATS_H_
