#include "redis/source_command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "output/console.h"
#include "redis/inherited_secrets.h"

namespace bloomline::cli {

bool SourceCommand::Read(const std::vector<std::string>& command,
                         const redis::ClientOptions& client,
                         const std::function<bool()>& read) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return Fail(std::strerror(errno));
  std::vector<char*> words(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) {
    words[i] = const_cast<char*>(command[i].c_str());
  }
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, the exit status is lost.
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int fd : DescriptorsOfSecrets(client)) {
    posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
  }
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, words[0], &actions, nullptr, words.data(),
                   EnvironmentWithoutSecrets().data());
  posix_spawn_file_actions_destroy(&actions);
  dup2(ends[0], STDIN_FILENO);
  close(ends[0]);
  close(ends[1]);
  if (error != 0) {
    return Fail("cannot run " + command[0] + ": " + std::strerror(error));
  }

  child_ = child;
  if (!read()) {
    Stop();
    return false;
  }
  int status = 0;
  const pid_t ended = waitpid(child, &status, 0);
  child_ = 0;
  if (ended != child) return Fail(std::strerror(errno));
  return status == 0 ||
         Fail(command[0] +
              (WIFEXITED(status)
                   ? " exited with " + std::to_string(WEXITSTATUS(status))
                   : " was killed"));
}

void SourceCommand::Stop() {
  if (const pid_t child = child_.exchange(0)) kill(child, SIGTERM);
}

}  // namespace bloomline::cli
