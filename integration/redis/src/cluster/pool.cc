#include "cluster/pool.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

constexpr size_t kMaxOpening = 2;
constexpr size_t kMaxIdle = 128;

}  // namespace

Pool::Pool(const ClientOptions& options) {
  if (options.tls) tls_.emplace(options);
  if (!options.user.empty()) {
    login_ = Encode({"AUTH", options.user, options.password});
  } else if (!options.password.empty()) {
    login_ = Encode({"AUTH", options.password});
  }
}

void Pool::Node::WakeWaiters() {
  for (size_t room = idle.size() + kMaxOpening - opening;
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
    if (is_opening_) --node_->opening;
    node_->WakeWaiters();
  }
  if (wake_fd_ >= 0) close(wake_fd_);
}

bool Pool::Lease::TryAcquire() {
  std::unique_lock lock(pool_->mutex_);
  const bool has_waited = wake_fd_ >= 0;
  eventfd_t wakes;
  if (has_waited && eventfd_read(wake_fd_, &wakes) != 0) return false;
  if (!node_->idle.empty()) {
    connection_ = std::move(node_->idle.back());
    node_->idle.pop_back();
    return was_idle_ = true;
  }
  if (node_->opening < kMaxOpening) {
    ++node_->opening;
    is_opening_ = true;
    lock.unlock();
    connection_ = std::make_unique<Connection>(
        address_, pool_->tls_ ? &*pool_->tls_ : nullptr, pool_->login_);
    return true;
  }
  if (!has_waited) wake_fd_ = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
  if (wake_fd_ < 0) {
    throw Failure(Code::kUnavailable, std::generic_category().message(errno));
  }
  node_->waiting.insert(
      has_waited ? node_->waiting.begin() : node_->waiting.end(), this);
  return false;
}

void Pool::Lease::NoteProgress() {
  if (!is_opening_ || connection_->run_id().empty()) return;
  const std::lock_guard lock(pool_->mutex_);
  is_opening_ = false;
  --node_->opening;
  node_->WakeWaiters();
}

void Pool::Lease::Return() {
  const std::lock_guard lock(pool_->mutex_);
  if (node_->idle.size() < kMaxIdle)
    node_->idle.push_back(std::move(connection_));
}

}  // namespace bloomline::redis::internal
