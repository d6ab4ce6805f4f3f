#ifndef BLOOMLINE_REDIS_FILTER_KEYS_H_
#define BLOOMLINE_REDIS_FILTER_KEYS_H_

// Adds and queries.

#include <cstddef>
#include <string_view>

#include "filter/state.h"

namespace bloomline::redis::internal {

void AddKeys(FilterState& filter, const std::string_view* keys, size_t count);

// `answers` must start as kUnknown. Throws a cause if any stays so.
void QueryKeys(FilterState& filter, const std::string_view* keys, size_t count,
               Answer* answers);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_KEYS_H_
