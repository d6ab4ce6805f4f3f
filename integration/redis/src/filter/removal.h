#ifndef BLOOMLINE_REDIS_FILTER_REMOVAL_H_
#define BLOOMLINE_REDIS_FILTER_REMOVAL_H_

// Deletes shards. A client that finds one gone loads the manifest again.

#include <string>
#include <vector>

#include "filter/state.h"

namespace bloomline::redis::internal {

void DeleteShards(const FilterState& filter, const Generation& generation);

// Deletes every shard that the manifest does not call claimed, next or active.
// Returns how many it found.
size_t SweepShards(const FilterState& filter);

// Deletes the manifest's old generations, and then strikes them from it.
void RetireOld(FilterState& filter, const Manifest& manifest);

// Active, next and old.
std::vector<Generation> GenerationsOf(const Manifest& manifest);

// Deletes the shards of any unfinished rebuild, which then cannot go on.
void AbortAnyRebuild(FilterState& filter);

enum class OtherSecret { kRefuse, kAllow };

// Returns a warning if the filter was made with another secret.
std::string DropFilter(FilterState& filter, OtherSecret other_secret);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_REMOVAL_H_
