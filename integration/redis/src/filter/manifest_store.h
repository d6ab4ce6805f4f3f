#ifndef BLOOMLINE_REDIS_FILTER_MANIFEST_STORE_H_
#define BLOOMLINE_REDIS_FILTER_MANIFEST_STORE_H_

// Reads and changes the manifest in Redis. Every change is a compare-and-set.

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "filter/state.h"

namespace bloomline::redis::internal {

struct StoredManifest {
  std::optional<std::string> text;
  std::shared_ptr<const NodeInfo> node;
};

// Whatever is there, trusted or not.
StoredManifest ReadManifest(const FilterState& filter, Deadline deadline);

// The present manifest, if it is ours and no change to it can have been lost.
Snapshot LoadManifest(FilterState& filter, Deadline deadline);

// Any manifest that was once trusted is safe to start from: its shards tell
// when it is out of date.
inline Snapshot CachedManifest(FilterState& filter, Deadline deadline) {
  const Snapshot cached = filter.cached();
  return cached ? cached : LoadManifest(filter, deadline);
}

// Stores `changed` under the next epoch, if Redis still holds `changed.text`.
// Returns null if it does not.
Snapshot ReplaceManifest(FilterState& filter, Manifest changed,
                         Deadline deadline);

// Loads, changes and replaces until that succeeds. `change` may run again on
// its own result.
Snapshot ChangeManifest(FilterState& filter,
                        const std::function<void(Manifest*)>& change);

// For one that has gone back in time: from now on no client trusts it.
void CondemnManifest(FilterState& filter, Manifest manifest, Deadline deadline);

// Records which shards have failed over or been lost. Returns false
// if it found nothing to record.
bool RepairManifest(FilterState& filter, const Manifest& manifest,
                    Deadline deadline);

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_MANIFEST_STORE_H_
