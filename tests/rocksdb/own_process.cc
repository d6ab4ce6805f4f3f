#include "own_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/catch.h"
#include "support/scratch_folder.h"

namespace bloomline {
namespace {

constexpr char kSpecVariable[] = "BLOOMLINE_GUEST_SPEC";
constexpr char kStarted[] = "The program has started.";

// Only so that a hang fails. Each program needs less than a second.
constexpr unsigned kSecondsUntilAlarm = 60;

std::string EndOf(pid_t child) {
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? "exit " + std::to_string(WEXITSTATUS(status))
                           : strsignal(WTERMSIG(status));
}

// The child's databases go in `folder`, so even a crash leaves none behind.
pid_t SpawnThisTestCase(const std::string& spec, const ScratchFolder& folder) {
  std::string program = "/proc/self/exe";
  std::string name = Catch::getResultCapture().getCurrentTestName();
  char* const arguments[] = {program.data(), name.data(), nullptr};

  std::string spec_entry = kSpecVariable + ("=" + spec);
  std::string folder_entry = "TMPDIR=" + folder.path();
  std::vector<char*> variables = {spec_entry.data(), folder_entry.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, "TMPDIR=", 7) != 0) variables.push_back(*entry);
  }
  variables.push_back(nullptr);

  const std::string output = folder.Path("output");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &files, nullptr,
                                arguments, variables.data());
  posix_spawn_file_actions_destroy(&files);
  REQUIRE(error == 0);
  return child;
}

}  // namespace

std::vector<std::string> RunInOwnProcess(
    const std::vector<std::string>& specs,
    const std::function<void(const std::string& spec)>& program) {
  if (const char* const spec = std::getenv(kSpecVariable)) {
    alarm(kSecondsUntilAlarm);
    std::puts(kStarted);
    std::fflush(stdout);
    program(spec);
    return {};
  }
  std::vector<std::string> outputs;
  for (const std::string& spec : specs) {
    const ScratchFolder folder;
    const std::string end = EndOf(SpawnThisTestCase(spec, folder));
    const std::string& output = outputs.emplace_back(folder.Read("output"));
    INFO("Under " << spec << ":\n" << output.substr(0, 4000));
    // Catch2 2 also exits with 0 if it finds no case of that name.
    CHECK(output.find(kStarted) != std::string::npos);
    CHECK(end == "exit 0");
  }
  return outputs;
}

void RunInFork(const std::function<void()>& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    // A child inherits no alarm. This one rings first, so its parent reports.
    alarm(kSecondsUntilAlarm / 2);
    try {
      work();
    } catch (...) {
      std::fflush(nullptr);
      _exit(1);
    }
    // exit() would wait for RocksDB's threads, which only the parent has.
    _exit(0);
  }
  REQUIRE(EndOf(child) == "exit 0");
}

}  // namespace bloomline
