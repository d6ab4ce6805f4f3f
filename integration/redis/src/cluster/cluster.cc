#include "cluster/cluster.h"

#include <algorithm>
#include <thread>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

using std::chrono::milliseconds;

// While a node is down, every call would otherwise load the map.
constexpr milliseconds kMapLoadInterval{100};

// A MOVED and an ASK need no pause. More mean that the nodes disagree for now.
constexpr int kRoundsWithoutPause = 3;

// From "MOVED 3999 host:port" or the like.
std::optional<Address> TargetOf(std::string_view redirect,
                                const Address& from) {
  std::optional<Address> target =
      Address::Parse(redirect.substr(redirect.rfind(' ') + 1));
  if (target && target->host.empty()) target->host = from.host;
  return target;
}

Status NotPrimary(const Address& address) {
  return {Code::kUnavailable,
          "Redis at " + address.ToString() + " is a replica, not a primary"};
}

}  // namespace

// Where a request goes next.
struct Cluster::Hop {
  Request* request;
  std::optional<Address> redirect = std::nullopt;
  bool asking = false;
  Address unreachable = {};  // The port is zero until a node has failed it.
};

const redisReply& Request::Result() const {
  if (!reply) throw Failure(*failure);
  return *reply;
}

Cluster::Cluster(const ClientOptions& options)
    : nodes_(options),
      verifies_hosts_(options.tls && options.server_name.empty()) {
  for (const std::string& text : options.addresses) {
    const std::optional<Address> address = Address::Parse(text);
    if (!address || address->host.empty()) {
      // The text is not quoted, as a URL could hold a password.
      throw Failure(Code::kInvalidArgument,
                    "a Redis address must be host:port, as 127.0.0.1:6379");
    }
    seeds_.push_back(*address);
  }
  if (seeds_.empty()) {
    throw Failure(Code::kInvalidArgument, "no Redis address is given");
  }
  informants_ = seeds_;
}

void Cluster::Run(std::vector<Request>* requests, Deadline deadline,
                  Replicas replicas) {
  std::vector<Hop> hops;
  hops.reserve(requests->size());
  for (Request& request : *requests) hops.push_back({&request});
  for (int round = 1; !hops.empty(); ++round) {
    hops = RunHops(std::move(hops), deadline, replicas);
    if (Clock::now() + kRetryPause >= deadline) break;
    if (round >= kRoundsWithoutPause && !hops.empty()) {
      std::this_thread::sleep_for(kRetryPause);
    }
  }
}

Request Cluster::RunOne(Request request, Deadline deadline, Replicas replicas) {
  std::vector<Request> requests;
  requests.push_back(std::move(request));
  Run(&requests, deadline, replicas);
  return std::move(requests[0]);
}

// Returns the hops to try again. Each request is left with a reply or failure.
std::vector<Cluster::Hop> Cluster::RunHops(std::vector<Hop> hops,
                                           Deadline deadline,
                                           Replicas replicas) {
  std::shared_ptr<const SlotMap> map;
  if (Status status = Attempt([&] { map = CurrentMap(deadline); });
      !status.ok()) {
    const auto failure = std::make_shared<Status>(std::move(status));
    for (const Hop& hop : hops) hop.request->failure = failure;
    return {};
  }

  std::vector<Pipeline> pipelines;
  std::vector<std::vector<Hop*>> hops_by_pipeline;
  for (Hop& hop : hops) {
    const Address& to =
        hop.redirect ? *hop.redirect : map->OwnerOf(hop.request->slot);
    if (hop.unreachable == to) continue;  // No other node has taken over.
    size_t i = 0;
    while (i < pipelines.size() && !(pipelines[i].address == to)) ++i;
    if (i == pipelines.size()) {
      pipelines.emplace_back(to).waits_for_replicas =
          replicas == Replicas::kWaitFor;
      hops_by_pipeline.emplace_back();
    }
    if (hop.asking) pipelines[i].Append(Encode({"ASKING"}));
    pipelines[i].Append(hop.request->command);
    hops_by_pipeline[i].push_back(&hop);
  }
  nodes_.Run(&pipelines, deadline);

  std::vector<Hop> again;
  for (size_t i = 0; i < pipelines.size(); ++i) {
    Pipeline& pipeline = pipelines[i];
    if (!pipeline.status.ok()) {
      Suspect(pipeline.address);
      const auto failure = std::make_shared<Status>(pipeline.status);
      for (Hop* hop : hops_by_pipeline[i]) {
        hop->request->failure = failure;
        if (hop->unreachable.port != 0) continue;
        again.push_back({hop->request, std::nullopt, false, pipeline.address});
      }
      continue;
    }
    auto reply = pipeline.replies.begin();
    for (Hop* hop : hops_by_pipeline[i]) {
      if (hop->asking) ++reply;
      if (!Settle(std::move(*reply++), pipeline, hop)) again.push_back(*hop);
    }
  }
  return again;
}

// Returns false if `hop` should be tried again.
bool Cluster::Settle(Reply reply, const Pipeline& pipeline, Hop* hop) {
  Request& request = *hop->request;
  if (reply->type != REDIS_REPLY_ERROR && pipeline.node->is_primary) {
    request.reply = std::move(reply);
    request.node = pipeline.node;
    return true;
  }
  request.failure = std::make_shared<Status>(
      reply->type == REDIS_REPLY_ERROR ? StatusOf(*reply)
                                       : NotPrimary(pipeline.address));
  const bool moved = IsError(*reply, "MOVED");
  hop->asking = IsError(*reply, "ASK");
  hop->redirect = moved || hop->asking
                      ? TargetOf(TextOfError(*reply), pipeline.address)
                      : std::nullopt;
  if (moved || IsError(*reply, "CLUSTERDOWN") || !pipeline.node->is_primary) {
    Suspect(pipeline.address);
  }
  return !hop->redirect && !IsError(*reply, "TRYAGAIN");
}

std::vector<Address> Cluster::Primaries(Deadline deadline) {
  return LoadMap(deadline)->primaries;
}

HostNames Cluster::FindHostNames(Deadline deadline) {
  if (!verifies_hosts_) return {};
  LoadMap(deadline);  // This leaves a node that answers as the best informant.
  if (has_listed_servers_) return ResolveHostNames(seeds_);
  std::unique_lock lock(mutex_);
  const Address informant = informants_.front();
  lock.unlock();
  const Pipeline asked =
      nodes_.RunOne(informant, Encode({"CLUSTER", "SHARDS"}), deadline);
  if (!asked.node->is_cluster) return ResolveHostNames(seeds_);
  // Where certificates name IP addresses, a user may lack this command.
  const redisReply& shards = *asked.replies[0];
  return StatusOf(shards).ok() ? ParseHostNames(shards) : HostNames();
}

std::shared_ptr<const SlotMap> Cluster::CurrentMap(Deadline deadline) {
  std::shared_ptr<const SlotMap> map;
  {
    const std::lock_guard lock(mutex_);
    map = map_;
    if (map && (!map_is_doubted_ || Clock::now() < next_load_)) return map;
    next_load_ = Clock::now() + kMapLoadInterval;
  }
  if (!map) return LoadMap(deadline);
  // The old map is better than none.
  (void)Attempt([&] { map = LoadMap(Halfway(deadline)); });
  return map;
}

std::shared_ptr<const SlotMap> Cluster::LoadMap(Deadline deadline) {
  std::vector<Address> informants;
  {
    const std::lock_guard lock(mutex_);
    informants = informants_;
  }
  Status cause;
  std::shared_ptr<const SlotMap> map;
  for (size_t i = 0; i < informants.size() && !map && !has_listed_servers_;
       ++i) {
    // A silent node leaves time for the next.
    const Deadline own =
        i + 1 < informants.size() ? Halfway(deadline) : deadline;
    Status status = Attempt([&] {
      const Pipeline asked =
          nodes_.RunOne(informants[i], Encode({"CLUSTER", "SLOTS"}), own);
      if (asked.node->is_cluster) {
        map = std::make_shared<SlotMap>(
            SlotMap::Parse(*asked.replies[0], informants[i]));
      } else if (seeds_.size() > 1) {
        has_listed_servers_ = true;
      } else if (asked.node->is_primary) {
        map = std::make_shared<SlotMap>(SlotMap::OfOneServer(informants[i]));
      } else {
        throw Failure(NotPrimary(informants[i]));
      }
    });
    if (!status.ok()) Suspect(informants[i]);
    // A refused log-in says more than another node's silence.
    if (cause.ok() || cause.code() == Code::kUnavailable)
      cause = std::move(status);
  }
  if (has_listed_servers_) {
    return std::make_shared<SlotMap>(
        SlotMap::OfOneServer(listed_servers_.FindPrimary(seeds_, deadline)));
  }
  if (!map) throw Failure(cause);

  const std::lock_guard lock(mutex_);
  const auto has = [](const std::vector<Address>& list, const Address& one) {
    return std::find(list.begin(), list.end(), one) != list.end();
  };
  informants_.erase(std::remove_if(informants_.begin(), informants_.end(),
                                   [&](const Address& one) {
                                     return !has(seeds_, one) &&
                                            !has(map->primaries, one);
                                   }),
                    informants_.end());
  for (const Address& primary : map->primaries) {
    if (!has(informants_, primary)) informants_.push_back(primary);
  }
  map_ = map;
  map_is_doubted_ = false;
  return map;
}

void Cluster::Suspect(const Address& address) {
  const std::lock_guard lock(mutex_);
  map_is_doubted_ = true;
  const auto found = std::find(informants_.begin(), informants_.end(), address);
  if (found != informants_.end()) {
    std::rotate(found, found + 1, informants_.end());
  }
}

}  // namespace bloomline::redis::internal
