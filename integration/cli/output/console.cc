#include "output/console.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "bloomline/internal/signals.h"
#include "bloomline/internal/terminal.h"

namespace bloomline::cli {

void ReserveStandardDescriptors() {
  for (int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) {
      open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

void Say(const std::string& message) { internal::Say("bloomline", message); }

void Warn(const std::string& message) { Say("warning: " + message); }

bool Fail(const std::string& message) {
  Say(message);
  return false;
}

bool Check(Status status, const std::string& subject) {
  if (status.ok()) return true;
  const bool is_limit = status.code() == Status::Code::kLimitExceeded;
  return Fail(subject + ": " + status.message() +
              (is_limit ? " (--max-bytes sets the memory limit)" : ""));
}

bool Print(std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(STDOUT_FILENO, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {  // A parent has set O_NONBLOCK.
      pollfd writable = {STDOUT_FILENO, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno == EPIPE) {
      internal::HaltIfSignalled();
      return false;  // The reader has seen enough, which needs no message.
    } else if (errno != EINTR) {
      return Fail(std::string("standard output: ") + std::strerror(errno));
    }
  }
  return true;
}

bool LineWriter::Flush() {
  return Print({buffer_.data(), std::exchange(size_, 0)});
}

}  // namespace bloomline::cli
