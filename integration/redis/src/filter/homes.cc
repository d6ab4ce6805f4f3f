#include "filter/homes.h"

#include <algorithm>
#include <set>
#include <thread>

#include "failure.h"

namespace bloomline::redis::internal {

Home FollowHome(const Home& home, const NodeInfo& node) {
  if (home.lost() || node.history == home.history ||
      node.history == home.former) {
    return home;
  }
  // The key may have migrated. Redis keeps no lasting proof that the copy has
  // every write, so it is not believed.
  if (node.previous_history != home.history) return {};
  // A primary that restarted from a snapshot looks promoted, but is no heir.
  Home successor = {node.history, {}, home.history};
  for (const Heir& heir : home.heirs) {
    if (heir.run_id != node.run_id) successor.heirs.push_back(heir);
  }
  return successor.heirs.size() < home.heirs.size() ? successor : Home();
}

const Heir* FindPossibleSuccessor(const Home& home, const NodeInfo& node) {
  if (node.is_cluster) return nullptr;  // A cluster demotes a replaced primary.
  for (const Heir& heir : home.heirs) {
    const auto is_heir = [&](const NodeInfo::Replica& replica) {
      return replica.address.ToString() == heir.address;
    };
    if (std::none_of(node.replicas.begin(), node.replicas.end(), is_heir)) {
      return &heir;
    }
  }
  return nullptr;
}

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

}  // namespace bloomline::redis::internal
