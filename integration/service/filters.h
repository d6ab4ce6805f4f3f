#ifndef BLOOMLINE_SERVICE_FILTERS_H_
#define BLOOMLINE_SERVICE_FILTERS_H_

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "bloomline/redis.h"

namespace bloomline::service {

struct ServedFilter {
  std::string name;
  redis::SharedFilter filter;
  std::atomic<bool> has_existed = false;
  std::chrono::steady_clock::time_point
      last_used;  // Under the lock of Filters.
  std::atomic<uint64_t> added = 0;
  std::array<std::atomic<uint64_t>, 3> answers = {};  // By redis::Answer.
};

// Keeps the filters that have been used, for their caches and their metrics.
// Past a limit, filters are still served but not kept.
class Filters {
 public:
  explicit Filters(redis::Client client) : client_(std::move(client)) {}

  const redis::Client& client() const { return client_; }

  redis::Status Open(const std::string& name,
                     std::shared_ptr<ServedFilter>* served);

  // For one that Redis does not have. Returns false, and keeps it, if it has
  // vanished while callers still ask for it: that deserves an alert.
  bool Forget(const ServedFilter& served);

  std::vector<std::shared_ptr<ServedFilter>> Kept() const;

 private:
  const redis::Client client_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<ServedFilter>> kept_;
};

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_FILTERS_H_
