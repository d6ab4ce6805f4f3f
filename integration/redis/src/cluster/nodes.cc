#include "cluster/nodes.h"

#include <algorithm>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

constexpr size_t kMaxIdlePerNode = 128;

int64_t MillisecondsUntil(Deadline deadline) {
  return std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now())
      .count();
}

}  // namespace

// One pipeline in flight. It ends with INFO, since a node can be demoted, lose
// writes and be promoted again while a connection stays open.
class Nodes::Exchange {
 public:
  Exchange(Nodes* nodes, Pipeline* pipeline, Deadline deadline)
      : nodes_(nodes), pipeline_(pipeline), deadline_(deadline) {}

  bool done() const { return done_; }

  // Handles the events of the last poll(), and returns what to wait for next.
  pollfd Advance(bool has_events) {
    pollfd wanted = {-1, 0, 0};
    while (!done_) {
      const Status status = Attempt([&] {
        if (!connection_) Start();
        if (std::exchange(has_events, false)) connection_->Receive();
        if (connection_->has_all_replies()) HandleReplies();
        if (!done_) wanted = connection_->Send();
      });
      if (status.ok()) break;
      // The server may have closed it while it was idle.
      if (!was_idle_) Fail(status);
      connection_.reset();
    }
    return wanted;
  }

  void Fail(const Status& status) {
    pipeline_->status = {
        status.code(),
        "Redis at " + pipeline_->address.ToString() + ": " + status.message()};
    done_ = true;
  }

 private:
  static const std::string& InfoCommand() {
    static const std::string command = Encode({"INFO", "replication"});
    return command;
  }

  void Start() {
    if (!was_idle_) connection_ = nodes_->TakeIdle(pipeline_->address);
    was_idle_ = connection_ != nullptr;
    if (!was_idle_) {
      connection_ = std::make_unique<Connection>(
          pipeline_->address, nodes_->tls_ ? &*nodes_->tls_ : nullptr,
          nodes_->login_);
    }
    before_wait_.reset();
    connection_->Queue(pipeline_->commands, pipeline_->count);
    connection_->Queue(InfoCommand(), 1);
  }

  void HandleReplies() {
    std::vector<Reply> replies = connection_->TakeReplies();
    NodeInfo node = NodeInfo::Parse(TextOf(*replies.back()));
    replies.pop_back();
    if (before_wait_) {
      MarkReplicas(IntegerOf(*replies[0]), &node);
    } else {
      pipeline_->replies = std::move(replies);
      if (pipeline_->waits_for_replicas && node.is_primary &&
          !node.replicas.empty()) {
        return Wait(std::move(node));
      }
    }
    node.run_id = connection_->run_id();
    pipeline_->node = std::make_shared<NodeInfo>(std::move(node));
    pipeline_->is_cluster = connection_->is_cluster();
    nodes_->Release(pipeline_->address, std::move(connection_));
    done_ = true;
  }

  void Wait(NodeInfo node) {
    // Leaves time to learn which replica is late. Zero would wait for ever.
    const int64_t limit =
        std::max<int64_t>(MillisecondsUntil(deadline_) / 2, 1);
    connection_->Queue(Encode({"WAIT", std::to_string(node.replicas.size()),
                               std::to_string(limit)}) +
                           InfoCommand(),
                       2);
    before_wait_ = std::move(node);
  }

  // WAIT counts replicas without naming them, and the offset that it waits for
  // can be lower than INFO's.
  void MarkReplicas(int64_t confirmed, NodeInfo* node) const {
    if (node->history != before_wait_->history) return;
    const bool all = confirmed >= static_cast<int64_t>(node->replicas.size());
    for (NodeInfo::Replica& replica : node->replicas) {
      const auto& earlier = before_wait_->replicas;
      const bool was_online = std::any_of(
          earlier.begin(), earlier.end(),
          [&](const auto& other) { return other.address == replica.address; });
      replica.has_writes =
          (all && was_online) || replica.offset >= before_wait_->offset;
    }
  }

  Nodes* nodes_;
  Pipeline* pipeline_;
  Deadline deadline_;
  std::unique_ptr<Connection> connection_;
  std::optional<NodeInfo> before_wait_;
  bool was_idle_ = false;
  bool done_ = false;
};

Nodes::Nodes(const ClientOptions& options) {
  if (options.tls) tls_.emplace(options);
  if (!options.user.empty()) {
    login_ = Encode({"AUTH", options.user, options.password});
  } else if (!options.password.empty()) {
    login_ = Encode({"AUTH", options.password});
  }
}

void Nodes::Run(std::vector<Pipeline>* pipelines, Deadline deadline) {
  std::vector<Exchange> exchanges;
  exchanges.reserve(pipelines->size());
  for (Pipeline& pipeline : *pipelines) {
    exchanges.emplace_back(this, &pipeline, deadline);
  }
  std::vector<pollfd> events(exchanges.size());
  for (;;) {
    bool done = true;
    for (size_t i = 0; i < exchanges.size(); ++i) {
      events[i] = exchanges[i].Advance(events[i].revents != 0);
      done = done && exchanges[i].done();
    }
    const int64_t left = MillisecondsUntil(deadline);
    if (done || left <= 0) break;
    poll(events.data(), events.size(), static_cast<int>(left));
  }
  for (Exchange& exchange : exchanges) {
    if (!exchange.done()) exchange.Fail({Code::kUnavailable, "timed out"});
  }
}

Pipeline Nodes::RunOne(const Address& address, std::string_view command,
                       Deadline deadline) {
  std::vector<Pipeline> pipelines;
  pipelines.emplace_back(address).Append(command);
  Run(&pipelines, deadline);
  if (!pipelines[0].status.ok()) throw Failure(pipelines[0].status);
  return std::move(pipelines[0]);
}

std::unique_ptr<Connection> Nodes::TakeIdle(const Address& address) {
  const std::lock_guard lock(mutex_);
  const auto found = idle_.find(address);
  if (found == idle_.end() || found->second.empty()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(found->second.back());
  found->second.pop_back();
  return connection;
}

void Nodes::Release(const Address& address,
                    std::unique_ptr<Connection> connection) {
  const std::lock_guard lock(mutex_);
  auto& idle = idle_[address];
  if (idle.size() < kMaxIdlePerNode) idle.push_back(std::move(connection));
}

}  // namespace bloomline::redis::internal
