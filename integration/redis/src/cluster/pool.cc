#include "cluster/pool.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

constexpr size_t kMaxIdle = 128;

// So that opening takes a fifth of the time at most, unless it is very slow.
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

bool Pool::Node::MayOpen() const {
  return !is_opening && (leased == 0 || Clock::now() >= rests_until);
}

void Pool::Node::WakeWaiters() {
  for (size_t room = idle.size() + (MayOpen() ? 1 : 0);
       room > 0 && !waiting.empty(); --room) {
    eventfd_write(waiting.front()->wake_fd_, 1);
    waiting.pop_front();
  }
}

Pool::Lease::Lease(Pool* pool, const Address& address)
    : pool_(pool), address_(address) {
  const pid_t process = getpid();
  const std::lock_guard lock(pool_->mutex_);
  // After a fork, we could take the replies to another process's queries.
  if (std::exchange(pool_->process_, process) != process) pool_->nodes_.clear();
  node_ = &pool_->nodes_[address_];
}

Pool::Lease::~Lease() {
  {
    const std::lock_guard lock(pool_->mutex_);
    std::deque<Lease*>& waiting = node_->waiting;
    waiting.erase(std::remove(waiting.begin(), waiting.end(), this),
                  waiting.end());
    if (opening_since_) node_->is_opening = false;
    if (is_leased_) --node_->leased;
    node_->WakeWaiters();
  }
  if (wake_fd_ >= 0) close(wake_fd_);
}

bool Pool::Lease::TryAcquire() {
  std::unique_lock lock(pool_->mutex_);
  std::deque<Lease*>& waiting = node_->waiting;
  const bool has_waited = wake_fd_ >= 0;
  eventfd_t wakes;
  if (has_waited && eventfd_read(wake_fd_, &wakes) != 0) {
    // Nobody woke us, so we are still in the queue.
    if (waiting.front() != this) return false;
    waiting.pop_front();
  }
  if (node_->idle.empty() && !node_->MayOpen()) {
    if (!has_waited) wake_fd_ = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (wake_fd_ < 0) {
      throw Failure(Code::kUnavailable, std::generic_category().message(errno));
    }
    waiting.insert(has_waited ? waiting.begin() : waiting.end(), this);
    return false;
  }
  ++node_->leased;
  is_leased_ = true;
  if (!node_->idle.empty()) {
    connection_ = std::move(node_->idle.back());
    node_->idle.pop_back();
    return was_idle_ = true;
  }
  node_->is_opening = true;
  opening_since_ = Clock::now();
  lock.unlock();
  connection_ = std::make_unique<Connection>(
      address_, pool_->tls_ ? &*pool_->tls_ : nullptr, pool_->login_);
  return true;
}

void Pool::Lease::NoteProgress() {
  if (!opening_since_ || connection_->run_id().empty()) return;
  const std::lock_guard lock(pool_->mutex_);
  const Clock::time_point now = Clock::now();
  node_->rests_until =
      now + std::min<Clock::duration>(kRestFactor * (now - *opening_since_),
                                      kMaxRest);
  opening_since_.reset();
  node_->is_opening = false;
}

void Pool::Lease::Return() {
  const std::lock_guard lock(pool_->mutex_);
  if (node_->idle.size() < kMaxIdle)
    node_->idle.push_back(std::move(connection_));
}

}  // namespace bloomline::redis::internal
