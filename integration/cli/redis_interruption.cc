#include "redis_interruption.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "console.h"

namespace bloomline::cli {

Interruption::Interruption() {
  sigemptyset(&held_);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action;
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, number);  // nohup
  }
  pthread_sigmask(SIG_BLOCK, &held_, &old_mask_);
}

Interruption::~Interruption() {
  if (handler_.joinable()) {
    eventfd_write(stop_fd_, 1);
    handler_.join();
  }
  for (const int fd : {signal_fd_, stop_fd_}) {
    if (fd >= 0) close(fd);
  }
  pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
}

// The signal is never read, so it stays pending for both threads to see.
bool Interruption::Handle(const std::function<void()>& clean_up) {
  signal_fd_ = signalfd(-1, &held_, SFD_CLOEXEC);
  stop_fd_ = eventfd(0, EFD_CLOEXEC);
  if (signal_fd_ < 0 || stop_fd_ < 0) return Fail(std::strerror(errno));
  handler_ = std::thread([this, clean_up] {
    pollfd events[] = {{signal_fd_, POLLIN, 0}, {stop_fd_, POLLIN, 0}};
    while (poll(events, 2, -1) < 0 && errno == EINTR) continue;
    if (!has_arrived()) return;
    clean_up();
    pthread_sigmask(SIG_UNBLOCK, &held_, nullptr);
  });
  return true;
}

bool Interruption::has_arrived() const {
  pollfd event = {signal_fd_, POLLIN, 0};
  return poll(&event, 1, 0) > 0;
}

}  // namespace bloomline::cli
