#ifndef BLOOMLINE_REDIS_FILTER_STATE_H_
#define BLOOMLINE_REDIS_FILTER_STATE_H_

// What the handles of the public API share.

#include <algorithm>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include "cluster/cluster.h"
#include "failure.h"
#include "filter/key_names.h"
#include "filter/keyed_hash.h"
#include "filter/manifest.h"

namespace bloomline::redis::internal {

// The most commands in one pipeline, and so under one time-out.
inline constexpr size_t kChunk = 4096;

// Ends a loop of retries.
inline void CheckTime(Deadline deadline) {
  if (Clock::now() < deadline) return;
  throw Failure(Code::kUnavailable, "timed out while the filter was changing");
}

struct ClientState {
  explicit ClientState(const ClientOptions& given)
      : options(given), cluster(given) {}

  Deadline ChunkDeadline() const { return Clock::now() + options.timeout; }

  // For one step of a rebuild, which moves megabytes.
  Deadline StepDeadline() const {
    return std::max(ChunkDeadline(), Clock::now() + std::chrono::seconds(10));
  }

  const ClientOptions options;
  Cluster cluster;
};

class FilterState {
 public:
  FilterState(std::shared_ptr<ClientState> client, std::string_view name)
      : client_(std::move(client)),
        names_(name),
        hash_(client_->options.secret, name) {}

  ClientState& client() const { return *client_; }
  Cluster& cluster() const { return client_->cluster; }
  const KeyNames& names() const { return names_; }
  const KeyedHash& hash() const { return hash_; }
  uint64_t max_bytes() const { return client_->options.max_bytes; }

  Deadline ChunkDeadline() const { return client_->ChunkDeadline(); }
  Deadline StepDeadline() const { return client_->StepDeadline(); }

  // The newest manifest that has been trusted, or null.
  Snapshot newest() const {
    const std::lock_guard lock(mutex_);
    return newest_;
  }

  // The same, unless it has no shard that could tell us of a later one.
  Snapshot cached() const {
    const std::lock_guard lock(mutex_);
    return is_current_ && (newest_->active || newest_->next) ? newest_
                                                             : nullptr;
  }

  void Remember(const Snapshot& manifest) {
    const std::lock_guard lock(mutex_);
    if (!newest_ || newest_->incarnation != manifest->incarnation ||
        newest_->epoch <= manifest->epoch) {
      newest_ = manifest;
      is_current_ = true;
    }
  }

  void Forget() {
    const std::lock_guard lock(mutex_);
    is_current_ = false;
  }

 private:
  const std::shared_ptr<ClientState> client_;
  const KeyNames names_;
  const KeyedHash hash_;

  mutable std::mutex mutex_;
  Snapshot newest_;
  bool is_current_ = false;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_STATE_H_
