#ifndef BLOOMLINE_CLI_REDIS_INTERRUPTION_H_
#define BLOOMLINE_CLI_REDIS_INTERRUPTION_H_

#include <csignal>
#include <functional>
#include <thread>

namespace bloomline::cli {

// Holds back SIGINT, SIGTERM and SIGHUP, so that a rebuild can be aborted
// before one ends the process. Create it before any other thread starts.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  // From now on, another thread answers such a signal: it runs `clean_up`, and
  // then lets the signal end the process.
  [[nodiscard]] bool Handle(const std::function<void()>& clean_up);

  bool has_arrived() const;

 private:
  sigset_t held_;
  sigset_t old_mask_;
  int signal_fd_ = -1;
  int stop_fd_ = -1;
  std::thread handler_;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_REDIS_INTERRUPTION_H_
