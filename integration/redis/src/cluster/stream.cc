#include "cluster/stream.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

[[noreturn]] void FailWith(int error) {
  throw Failure(Code::kUnavailable, std::generic_category().message(error));
}

bool IsPassing(int error) { return error == EAGAIN || error == EINTR; }

// Without keep-alive probes a NAT forgets an idle connection, and each one in
// the pool then costs a call its time-out.
bool Configure(int fd) {
  constexpr int kProbeSeconds = 15;
  const auto set = [fd](int level, int option, int value) {
    return setsockopt(fd, level, option, &value, sizeof(value)) == 0;
  };
  return set(IPPROTO_TCP, TCP_NODELAY, 1) && set(SOL_SOCKET, SO_KEEPALIVE, 1) &&
         set(IPPROTO_TCP, TCP_KEEPIDLE, kProbeSeconds) &&
         set(IPPROTO_TCP, TCP_KEEPINTVL, kProbeSeconds / 3);
}

}  // namespace

Stream::Stream(const Address& address, const TlsContext* tls)
    : candidates_(nullptr, freeaddrinfo) {
  addrinfo hints = {};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  const int error =
      getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(),
                  &hints, &found);
  if (error != 0) throw Failure(Code::kUnavailable, gai_strerror(error));
  candidates_.reset(found);
  next_candidate_ = found;
  if (tls != nullptr) tls_.emplace(*tls, address.host);
  ConnectToNext(EADDRNOTAVAIL);
}

Stream::~Stream() {
  if (fd_ >= 0) close(fd_);
}

void Stream::ConnectToNext(int last_error) {
  for (;;) {
    if (fd_ >= 0) close(fd_);
    fd_ = -1;
    const addrinfo* const to = next_candidate_;
    if (to == nullptr) FailWith(last_error);
    next_candidate_ = to->ai_next;
    fd_ = socket(to->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd_ >= 0 && Configure(fd_) &&
        (connect(fd_, to->ai_addr, to->ai_addrlen) == 0 ||
         errno == EINPROGRESS)) {
      return;
    }
    last_error = errno;
  }
}

pollfd Stream::Send() {
  if (!connected_) return {fd_, POLLOUT, 0};
  if (tls_) {
    tls_->Encrypt(&plain_, &wire_);
  } else {
    wire_.append(plain_);
    plain_.clear();
  }
  if (sent_ < wire_.size()) {
    const ssize_t size =
        send(fd_, &wire_[sent_], wire_.size() - sent_, MSG_NOSIGNAL);
    if (size < 0 && !IsPassing(errno)) FailWith(errno);
    if (size > 0) sent_ += size;
  }
  if (sent_ < wire_.size()) return {fd_, POLLIN | POLLOUT, 0};
  wire_.clear();
  sent_ = 0;
  return {fd_, POLLIN, 0};
}

std::string_view Stream::Receive() {
  received_.clear();
  if (!connected_) {
    int error = 0;
    socklen_t size = sizeof(error);
    if (getsockopt(fd_, SOL_SOCKET, SO_ERROR, &error, &size) != 0) {
      error = errno;
    }
    connected_ = error == 0;
    if (!connected_) ConnectToNext(error);
    return received_;
  }
  char buffer[16 << 10];
  const ssize_t size = recv(fd_, buffer, sizeof(buffer), 0);
  if (size == 0) throw Failure(Code::kUnavailable, "it closed the connection");
  if (size < 0) {
    if (!IsPassing(errno)) FailWith(errno);
  } else if (tls_) {
    tls_->Decrypt({buffer, static_cast<size_t>(size)}, &received_);
  } else {
    received_.append(buffer, size);
  }
  return received_;
}

}  // namespace bloomline::redis::internal
