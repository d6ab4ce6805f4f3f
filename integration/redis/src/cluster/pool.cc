#include "cluster/pool.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

constexpr size_t kMaxIdle = 128;

// So that opening takes a fifth of the time, unless it is very slow.
constexpr int kRestFactor = 4;
constexpr std::chrono::milliseconds kMaxRest{100};

}  // namespace

Pool::Pool(const ClientOptions& options) {
  if (options.tls) tls_.emplace(options);
  if (!options.user.empty()) {
    login_ = Encode({"AUTH", options.user, options.password});
  } else if (!options.password.empty()) {
    login_ = Encode({"AUTH", options.password});
  }
}

// A call that times out closes its connection. So one that is late waits for
// the others, and the slow work of opening goes to the newest.
void Pool::Node::Serve() {
  const Clock::time_point now = Clock::now();
  while (!waiting.empty() && !idle.empty()) {
    const auto next = std::find_if(
        waiting.begin(), waiting.end() - 1,
        [now](const Lease* lease) { return now < lease->is_late_from_; });
    (*next)->Grant(std::move(idle.back()));
    idle.pop_back();
    waiting.erase(next);
  }
  if (waiting.empty() || (working > 0 && now < rests_until)) return;
  rests_until = now + kMaxRest;  // In case this opening is stuck.
  waiting.back()->Grant(nullptr);
  waiting.pop_back();
}

Pool::Lease::Lease(Pool* pool, const Address& address, Deadline deadline)
    : pool_(pool),
      address_(address),
      is_late_from_(deadline - (deadline - Clock::now()) / 4) {
  const pid_t process = getpid();
  const std::lock_guard lock(pool_->mutex_);
  // After a fork, we could take the replies to another process's queries.
  if (std::exchange(pool_->process_, process) != process) pool_->nodes_.clear();
  node_ = &pool_->nodes_[address_];
  node_->idle.reserve(kMaxIdle);  // The destructor must not throw.
  node_->waiting.push_back(this);
}

Pool::Lease::~Lease() {
  {
    const std::lock_guard lock(pool_->mutex_);
    std::deque<Lease*>& waiting = node_->waiting;
    waiting.erase(std::remove(waiting.begin(), waiting.end(), this),
                  waiting.end());
    if (is_working_) --node_->working;
    if (spare_ && node_->idle.size() < kMaxIdle) {
      node_->idle.push_back(std::move(spare_));
    }
    node_->Serve();
  }
  if (wake_fd_ >= 0) close(wake_fd_);
}

void Pool::Lease::Grant(std::unique_ptr<Connection> idle) {
  spare_ = std::move(idle);
  is_working_ = true;
  ++node_->working;
  if (wake_fd_ >= 0) eventfd_write(wake_fd_, 1);
}

bool Pool::Lease::TryAcquire() {
  std::unique_lock lock(pool_->mutex_);
  node_->Serve();
  if (!is_working_) {
    if (wake_fd_ < 0) wake_fd_ = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (wake_fd_ >= 0) return false;
    throw Failure(Code::kUnavailable, std::generic_category().message(errno));
  }
  lock.unlock();
  if (spare_) {
    connection_ = std::move(spare_);
    return was_idle_ = true;
  }
  opening_since_ = Clock::now();
  connection_ = std::make_unique<Connection>(
      address_, pool_->tls_ ? &*pool_->tls_ : nullptr, pool_->login_);
  return true;
}

void Pool::Lease::NoteProgress() {
  if (!opening_since_ || connection_->run_id().empty()) return;
  const Clock::time_point now = Clock::now();
  const Clock::duration rest = kRestFactor * (now - *opening_since_);
  opening_since_.reset();
  const std::lock_guard lock(pool_->mutex_);
  node_->rests_until = now + std::min<Clock::duration>(rest, kMaxRest);
}

void Pool::Lease::NoteBlocking() {
  const std::lock_guard lock(pool_->mutex_);
  if (std::exchange(is_working_, false)) --node_->working;
  node_->Serve();
}

}  // namespace bloomline::redis::internal
