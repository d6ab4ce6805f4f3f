#include "connections.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace bloomline::service {
namespace {

constexpr std::chrono::minutes kMaxIdle{2};

// libmicrohttpd reports a request only once its headers are whole, so we ask
// the kernel whether one has begun.
uint64_t BytesReceived(int socket) {
  tcp_info info = {};
  socklen_t size = sizeof(info);
  getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
  return info.tcpi_bytes_received;
}

}  // namespace

Connections::Connections(unsigned max_admitted,
                         std::chrono::milliseconds timeout,
                         Incidents* incidents)
    : max_admitted_(max_admitted),
      timeout_(timeout),
      incidents_(incidents),
      watcher_([this] { Watch(); }) {}

Connections::~Connections() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_.notify_one();
  watcher_.join();
}

void Connections::Add(int socket) {
  const std::lock_guard lock(mutex_);
  open_[socket] = {};
  if (open_.size() <= max_admitted_ + kSpare) return;
  const auto oldest = std::min_element(
      open_.begin(), open_.end(), [](const auto& a, const auto& b) {
        return std::tie(a.second.admitted, a.second.since) <
               std::tie(b.second.admitted, b.second.since);
      });
  incidents_->Displaced(oldest->first);
  Close(oldest);
}

void Connections::Remove(int socket) {
  const std::lock_guard lock(mutex_);
  if (const auto entry = open_.find(socket); entry != open_.end()) {
    Forget(entry);
  }
}

void Connections::Enter(int socket, Phase phase) {
  const uint64_t received = phase == Phase::kIdle ? BytesReceived(socket) : 0;
  const std::lock_guard lock(mutex_);
  const auto entry = open_.find(socket);
  if (entry == open_.end() || entry->second.phase == phase) return;
  Connection& connection = entry->second;
  connection.phase = phase;
  connection.since = Clock::now();
  if (phase != Phase::kIdle) return;
  connection.received_when_idle = received;
  if (std::exchange(connection.admitted, false)) --admitted_;
}

bool Connections::Admit(int socket) {
  const std::lock_guard lock(mutex_);
  const auto entry = open_.find(socket);
  if (entry == open_.end() || admitted_ >= max_admitted_) return false;
  entry->second.admitted = true;
  ++admitted_;
  return true;
}

void Connections::Watch() {
  const auto pause =
      std::min<Clock::duration>(timeout_ / 10, std::chrono::seconds(1));
  std::unique_lock lock(mutex_);
  while (!stop_.wait_for(lock, pause, [this] { return stopping_; })) {
    CloseOverdue();
  }
}

void Connections::CloseOverdue() {
  const Clock::time_point now = Clock::now();
  for (auto entry = open_.begin(); entry != open_.end();) {
    auto& [socket, connection] = *entry;
    if (connection.phase == Phase::kIdle &&
        BytesReceived(socket) != connection.received_when_idle) {
      connection.phase = Phase::kReceiving;
      connection.since = now;
    }
    const bool idle = connection.phase == Phase::kIdle;
    if (connection.phase == Phase::kWorking ||
        now - connection.since < (idle ? kMaxIdle : timeout_)) {
      ++entry;
      continue;
    }
    if (!idle) incidents_->TimedOut(socket);
    entry = Close(entry);
  }
}

// The connection's own thread sees the end of its input, and cleans up.
Connections::Table::iterator Connections::Close(Table::iterator entry) {
  shutdown(entry->first, SHUT_RDWR);
  return Forget(entry);
}

Connections::Table::iterator Connections::Forget(Table::iterator entry) {
  if (entry->second.admitted) --admitted_;
  return open_.erase(entry);
}

}  // namespace bloomline::service
