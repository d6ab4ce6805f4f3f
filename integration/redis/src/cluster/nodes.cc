#include "cluster/nodes.h"

#include <algorithm>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

int64_t MillisecondsUntil(Deadline deadline) {
  return std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now())
      .count();
}

}  // namespace

// One pipeline in flight. It ends with INFO, since a node can be demoted, lose
// writes and be promoted again while a connection stays open.
class Nodes::Exchange {
 public:
  Exchange(Pool* pool, Pipeline* pipeline, Deadline deadline)
      : pool_(pool), pipeline_(pipeline), deadline_(deadline) {}

  bool done() const { return done_; }
  bool is_queued() const { return !done_ && lease_->connection() == nullptr; }

  // Handles the events of the last poll(), and returns what to wait for next.
  pollfd Advance(bool has_events) {
    pollfd wanted = {-1, 0, 0};
    while (!done_) {
      const Status status =
          Attempt([&] { wanted = Step(std::exchange(has_events, false)); });
      if (status.ok()) break;
      // The server may have closed it while it was idle.
      if (!lease_ || !lease_->was_idle()) Fail(status);
      lease_.reset();
    }
    return wanted;
  }

  void TimeOut() {
    const bool is_opening = lease_ && lease_->connection() != nullptr &&
                            connection().run_id().empty();
    Fail({Code::kUnavailable,
          is_opening ? "timed out while connecting; check the address and "
                       "whether it uses TLS"
                     : "timed out"});
  }

 private:
  void Fail(const Status& status) {
    pipeline_->status = {
        status.code(),
        "Redis at " + pipeline_->address.ToString() + ": " + status.message()};
    done_ = true;
  }

  static const std::string& InfoCommand() {
    static const std::string command = Encode({"INFO", "replication"});
    return command;
  }

  Connection& connection() const { return *lease_->connection(); }

  pollfd Step(bool has_events) {
    if (!lease_) {
      lease_ =
          std::make_unique<Pool::Lease>(pool_, pipeline_->address, deadline_);
    }
    if (lease_->connection() == nullptr) {
      if (Clock::now() >= deadline_ || !lease_->TryAcquire()) {
        return {lease_->wake_fd(), POLLIN, 0};
      }
      before_wait_.reset();
      connection().Queue(pipeline_->commands, pipeline_->count);
      connection().Queue(InfoCommand(), 1);
    } else if (has_events) {
      connection().Receive();
      lease_->NoteProgress();
      if (connection().has_all_replies()) HandleReplies();
    }
    return done_ ? pollfd{-1, 0, 0} : connection().Send();
  }

  void HandleReplies() {
    std::vector<Reply> replies = connection().TakeReplies();
    NodeInfo node = NodeInfo::Parse(TextOf(*replies.back()));
    replies.pop_back();
    if (before_wait_) {
      node.MarkReplicas(*before_wait_, IntegerOf(*replies[0]));
    } else {
      pipeline_->replies = std::move(replies);
      if (pipeline_->waits_for_replicas && node.is_primary &&
          !node.replicas.empty()) {
        return Wait(std::move(node));
      }
    }
    node.run_id = connection().run_id();
    node.is_cluster = connection().is_cluster();
    pipeline_->node = std::make_shared<NodeInfo>(std::move(node));
    lease_->Return();
    lease_.reset();
    done_ = true;
  }

  void Wait(NodeInfo node) {
    // Leaves time to learn which replica is late. Zero would wait for ever.
    const int64_t limit =
        std::max<int64_t>(MillisecondsUntil(deadline_) / 2, 1);
    connection().Queue(Encode({"WAIT", std::to_string(node.replicas.size()),
                               std::to_string(limit)}) +
                           InfoCommand(),
                       2);
    before_wait_ = std::move(node);
    lease_->NoteBlocking();
  }

  Pool* pool_;
  Pipeline* pipeline_;
  Deadline deadline_;
  std::unique_ptr<Pool::Lease> lease_;
  std::optional<NodeInfo> before_wait_;
  bool done_ = false;
};

void Nodes::Run(std::vector<Pipeline>* pipelines, Deadline deadline) {
  std::vector<Exchange> exchanges;
  exchanges.reserve(pipelines->size());
  for (Pipeline& pipeline : *pipelines) {
    exchanges.emplace_back(&pool_, &pipeline, deadline);
  }
  std::vector<pollfd> events(exchanges.size());
  for (;;) {
    bool done = true;
    bool is_queued = false;
    for (size_t i = 0; i < exchanges.size(); ++i) {
      events[i] = exchanges[i].Advance(events[i].revents != 0);
      done = done && exchanges[i].done();
      is_queued = is_queued || exchanges[i].is_queued();
    }
    int64_t left = MillisecondsUntil(deadline);
    if (done || left <= 0) break;
    if (is_queued) {
      left = std::min<int64_t>(left, Pool::Lease::kRecheck.count());
    }
    poll(events.data(), events.size(), static_cast<int>(left));
  }
  for (Exchange& exchange : exchanges) {
    if (!exchange.done()) exchange.TimeOut();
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

}  // namespace bloomline::redis::internal
