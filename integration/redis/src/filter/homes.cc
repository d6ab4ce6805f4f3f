#include "filter/homes.h"

#include <algorithm>
#include <set>
#include <thread>

#include "failure.h"

namespace bloomline::redis::internal {

void CheckHeirsHaveWrites(const Home& home, const NodeInfo& node) {
  for (const Heir& heir : home.heirs) {
    const auto confirms = [&](const NodeInfo::Replica& replica) {
      return replica.has_writes && replica.address.ToString() == heir.address;
    };
    if (std::none_of(node.replicas.begin(), node.replicas.end(), confirms)) {
      throw Failure(Code::kUnavailable,
                    "the replica at " + heir.address +
                        " did not confirm the write; if it is gone for good, "
                        "rebuild the filter");
    }
  }
}

uint32_t FewestAbleHeirs(Cluster* cluster, const Manifest& manifest,
                         Deadline deadline) {
  if (manifest.home.heirs.empty()) return 0;
  std::set<const Home*> homes = {&manifest.home};
  if (manifest.active) {
    for (uint32_t shard = 0; shard < manifest.active->shape().shards; ++shard) {
      homes.insert(&manifest.active->HomeOf(shard));
    }
  }
  std::set<Address> addresses;
  for (const Home* home : homes) {
    for (const Heir& heir : home->heirs) {
      if (auto address = Address::Parse(heir.address))
        addresses.insert(*address);
    }
  }
  const HostNames names = cluster->FindHostNames(deadline);
  std::vector<Pipeline> pings;
  for (const Address& address : addresses) {
    pings.emplace_back(ToDial(address, names)).Append(Encode({"PING"}));
  }
  cluster->nodes().Run(&pings, deadline);

  std::map<std::string, std::string> history_by_run_id;
  for (const Pipeline& ping : pings) {
    if (ping.node) history_by_run_id[ping.node->run_id] = ping.node->history;
  }
  uint32_t fewest = UINT32_MAX;
  for (const Home* home : homes) {
    uint32_t able = 0;
    for (const Heir& heir : home->heirs) {
      able += history_by_run_id[heir.run_id] == home->history;
    }
    fewest = std::min(fewest, able);
  }
  return fewest;
}

Home HomeFinder::HomeOn(const NodeInfo& node) {
  const std::pair moment = {node.history, node.offset};
  if (const auto found = homes_.find(moment); found != homes_.end()) {
    return found->second;
  }
  Home home = {node.history, {}, {}};
  if (trust_ == Trust::kReplicas) {
    for (const NodeInfo::Replica& replica : node.replicas) {
      home.heirs.push_back(AwaitHeir(node, replica.address));
    }
  }
  return homes_[moment] = home;
}

// Only the replica itself can say that this very process has caught up.
Heir HomeFinder::AwaitHeir(const NodeInfo& node, const Address& replica) {
  if (!host_names_) host_names_ = cluster_->FindHostNames(deadline_);
  const Address host = ToDial(replica, *host_names_);
  constexpr std::chrono::milliseconds kPause{2};
  for (; Clock::now() + kPause < deadline_;
       std::this_thread::sleep_for(kPause)) {
    const auto seen =
        cluster_->nodes().RunOne(host, Encode({"PING"}), deadline_).node;
    if (seen->history == node.history && seen->offset >= node.offset) {
      return {replica.ToString(), seen->run_id};
    }
  }
  throw Failure(Code::kUnavailable, "the replica at " + replica.ToString() +
                                        " lags behind its primary");
}

Home HomeFinder::Follow(const Home& home, const RedisKey& key,
                        const NodeInfo& node) {
  if (home.lost() || node.history == home.history ||
      node.history == home.former) {
    return home;
  }
  if (node.previous_history == home.history) {
    // A primary that restarted from a snapshot looks the same, but is no heir.
    Home successor = {node.history, {}, home.history};
    for (const Heir& heir : home.heirs) {
      if (heir.run_id != node.run_id) successor.heirs.push_back(heir);
    }
    return successor.heirs.size() < home.heirs.size() ? successor : Home();
  }
  // If its primary lives on and has given the key away, the key was migrated.
  // No add has been acknowledged since, as that needs a new home first. So if
  // the key left whole, every copy of it is complete, wherever it has been.
  const std::optional<Address> source = PrimaryWith(home.history);
  if (!source) return {};
  std::vector<Pipeline> pipelines;
  Pipeline& asked = pipelines.emplace_back(*source);
  asked.Append(Encode({"EXISTS", key.name}));
  asked.Append(Encode({"INFO", "commandstats"}));
  cluster_->nodes().Run(&pipelines, deadline_);
  if (!asked.status.ok()) throw Failure(asked.status);
  const redisReply& reply = *asked.replies[0];
  const bool gave_away = asked.node->is_primary &&
                         asked.node->history == home.history &&
                         (IsError(reply, "MOVED") || IsError(reply, "ASK"));
  if (!gave_away) return home;
  return HasOnlyMovedKeysWhole(TextOf(*asked.replies[1])) ? HomeOn(node)
                                                          : Home();
}

std::optional<Address> HomeFinder::PrimaryWith(const std::string& history) {
  if (primaries_.empty()) {
    std::map<std::string, Address> found;
    for (const Address& address : cluster_->Primaries(deadline_)) {
      const auto node =
          cluster_->nodes().RunOne(address, Encode({"PING"}), deadline_).node;
      found[node->history] = address;
    }
    primaries_ = std::move(found);
  }
  const auto found = primaries_.find(history);
  if (found == primaries_.end()) return std::nullopt;
  return found->second;
}

}  // namespace bloomline::redis::internal
