#ifndef BLOOMLINE_TESTS_REDIS_PROCESS_H_
#define BLOOMLINE_TESTS_REDIS_PROCESS_H_

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <utility>
#include <vector>

// A child that never outlives the test.
class Process {
 public:
  explicit Process(std::vector<std::string> command) {
    std::vector<char*> words(command.size() + 1);
    for (size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
    id_ = fork();
    if (id_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execv(words[0], words.data());
    _exit(127);
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    Signal(SIGKILL);
    Wait();
  }

  void Signal(int number) const {
    if (id_ > 0) kill(id_, number);
  }

  bool HasEnded() {
    if (id_ > 0 && waitpid(id_, nullptr, WNOHANG) == id_) id_ = -1;
    return id_ <= 0;
  }

  // Returns zero if it succeeded.
  int Wait() {
    int status = -1;
    if (id_ > 0) waitpid(std::exchange(id_, -1), &status, 0);
    return status;
  }

 private:
  pid_t id_;
};

#endif  // BLOOMLINE_TESTS_REDIS_PROCESS_H_
