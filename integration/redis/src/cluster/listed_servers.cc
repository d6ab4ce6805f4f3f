#include "cluster/listed_servers.h"

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

// A silent server is skipped for this many times as long as we waited for it,
// so that waiting takes at most a fifth of a thread's time.
constexpr int kSkipFactor = 4;

}  // namespace

Address ListedServers::FindPrimary(const std::vector<Address>& servers,
                                   Deadline deadline) {
  const std::vector<Pipeline> pings = Ask(servers, Halfway(deadline));
  const Pipeline* primary = nullptr;
  std::string silence;
  for (const Pipeline& ping : pings) {
    if (ping.status.code() == Code::kUnavailable) {
      silence += "; " + ping.status.message();
      continue;
    }
    // A server that refuses our log-in is running, and could be a primary.
    if (!ping.status.ok()) throw Failure(ping.status);
    if (!ping.node->is_primary) continue;
    // One server may be listed under two names.
    if (primary != nullptr && primary->node->run_id != ping.node->run_id) {
      throw Failure(Code::kUnavailable,
                    "Redis at " + primary->address.ToString() + " and at " +
                        ping.address.ToString() +
                        " are both primaries; make the one that was replaced a "
                        "replica of the other");
    }
    if (primary == nullptr) primary = &ping;
  }
  if (primary != nullptr) return primary->address;
  const std::lock_guard lock(mutex_);
  skipped_until_.clear();  // A skipped server may be the primary by now.
  throw Failure(Code::kUnavailable,
                "no listed Redis server answers as a primary" + silence);
}

std::vector<Pipeline> ListedServers::Ask(const std::vector<Address>& servers,
                                         Deadline deadline) {
  std::vector<Pipeline> pings;
  const Clock::time_point start = Clock::now();
  std::unique_lock lock(mutex_);
  for (const Address& server : servers) {
    if (const auto skipped = skipped_until_.find(server);
        skipped != skipped_until_.end()) {
      if (start < skipped->second) continue;
      skipped->second = deadline;  // Only this thread waits for it again.
    }
    pings.emplace_back(server).Append(Encode({"PING"}));
  }
  lock.unlock();
  nodes_->Run(&pings, deadline);
  const Clock::time_point end = Clock::now();
  lock.lock();
  for (const Pipeline& ping : pings) {
    if (ping.status.code() == Code::kUnavailable) {
      skipped_until_[ping.address] = end + kSkipFactor * (end - start);
    } else {
      skipped_until_.erase(ping.address);
    }
  }
  return pings;
}

}  // namespace bloomline::redis::internal
