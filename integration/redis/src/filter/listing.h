#ifndef BLOOMLINE_REDIS_FILTER_LISTING_H_
#define BLOOMLINE_REDIS_FILTER_LISTING_H_

// Finds keys by SCAN, which can miss one that is migrating.

#include <set>
#include <string>
#include <vector>

#include "filter/state.h"

namespace bloomline::redis::internal {

// The keys of every primary that match `pattern`.
std::set<std::string> ScanKeys(ClientState& client, const std::string& pattern);

// In byte order.
std::vector<std::string> ListFilters(ClientState& client);

// Whether Redis holds any shard of the filter, whatever its manifest says.
bool HasShards(const FilterState& filter);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_LISTING_H_
