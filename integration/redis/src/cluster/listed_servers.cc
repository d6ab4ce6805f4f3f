#include "cluster/listed_servers.h"

#include <set>
#include <string>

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
  try {
    return Choose(pings, deadline);
  } catch (const Failure&) {
    // The next call may need the answer of a server that is being skipped.
    const std::lock_guard lock(mutex_);
    skipped_until_.clear();
    throw;
  }
}

Address ListedServers::Choose(const std::vector<Pipeline>& pings,
                              Deadline deadline) {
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
  if (primary == nullptr) {
    throw Failure(Code::kUnavailable,
                  "no listed Redis server answers as a primary" + silence);
  }
  if (!silence.empty() && MayHaveSilentSuccessor(*primary, pings, deadline)) {
    throw Failure(Code::kUnavailable,
                  "a listed server is silent, and may have been promoted in "
                  "place of " +
                      primary->address.ToString() + silence +
                      "; bring it back, or if it is gone for good, remove it "
                      "from every client's addresses");
  }
  return primary->address;
}

// The primary's list of replicas proves nothing: one that was promoted behind a
// broken link stays "online" until repl-timeout, and then leaves no trace.
//
// Only the server that the primary itself succeeded may be silent, or no
// failover could end. That is the case if one server is silent, the primary has
// been a replica, and each sync that it has served went to a server that
// answers: the silent one has then never been its replica. A restart or CONFIG
// RESETSTAT forgets the syncs, but also that it has been a replica.
bool ListedServers::MayHaveSilentSuccessor(const Pipeline& primary,
                                           const std::vector<Pipeline>& pings,
                                           Deadline deadline) {
  size_t silent = 0;
  std::set<std::string> followers;
  for (const Pipeline& ping : pings) {
    if (!ping.status.ok()) {
      ++silent;
    } else if (ping.node->history != primary.node->history) {
      return true;  // It may follow the silent one.
    } else if (!ping.node->is_primary) {
      followers.insert(ping.node->run_id);
    }
  }
  if (silent > 1) return true;
  const Pipeline asked =
      nodes_->RunOne(primary.address, Encode({"INFO", "stats"}), deadline);
  const std::string_view stats = TextOf(*asked.replies[0]);
  const uint64_t syncs =
      InfoNumber(stats, "sync_full") + InfoNumber(stats, "sync_partial_ok");
  return InfoNumber(stats, "total_net_repl_input_bytes") == 0 ||
         syncs > followers.size();
}

std::vector<Pipeline> ListedServers::Ask(const std::vector<Address>& servers,
                                         Deadline deadline) {
  std::vector<Pipeline> pings;
  std::vector<Address> skipped_servers;
  const Clock::time_point start = Clock::now();
  std::unique_lock lock(mutex_);
  for (const Address& server : servers) {
    if (const auto skipped = skipped_until_.find(server);
        skipped != skipped_until_.end()) {
      if (start < skipped->second) {
        skipped_servers.push_back(server);
        continue;
      }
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
  for (const Address& server : skipped_servers) {
    pings.emplace_back(server).status = {
        Code::kUnavailable,
        "Redis at " + server.ToString() + ": it did not answer a moment ago"};
  }
  return pings;
}

}  // namespace bloomline::redis::internal
