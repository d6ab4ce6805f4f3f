#ifndef BLOOMLINE_LIB_FILTER_STATS_H_
#define BLOOMLINE_LIB_FILTER_STATS_H_

#include "filter/body.h"

namespace bloomline::internal::filter {

FilterStats StatsOfEmpty(const Shape& shape);

FilterStats StatsOf(const FilterBody& body);

}  // namespace bloomline::internal::filter

#endif  // BLOOMLINE_LIB_FILTER_STATS_H_
