#ifndef BLOOMLINE_LIB_CHANGING_STATS_H_
#define BLOOMLINE_LIB_CHANGING_STATS_H_

#include "changing/body.h"

namespace bloomline::internal::changing {

FilterStats StatsOfEmpty(const Shape& shape);

FilterStats StatsOf(const FilterBody& body);

}  // namespace bloomline::internal::changing

#endif  // BLOOMLINE_LIB_CHANGING_STATS_H_
