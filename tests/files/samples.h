#ifndef BLOOMLINE_TESTS_FILES_SAMPLES_H_
#define BLOOMLINE_TESTS_FILES_SAMPLES_H_

#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <string>

#include "bloomline/files.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

namespace bloomline {

inline std::string Key(int number) { return "key" + std::to_string(number); }

inline Filter FilterOf(int keys, uint64_t capacity,
                       FilterKind kind = FilterKind::kBlocked) {
  Filter filter;
  Status status = Filter::Create({kind, capacity}, &filter);
  for (int i = 0; status.ok() && i < keys; ++i) status = filter.Add(Key(i));
  REQUIRE_OK(status);
  return filter;
}

inline std::string BytesOf(const Filter& filter) {
  std::string bytes;
  REQUIRE_OK(filter.Save([&](std::string_view piece) {
    bytes += piece;
    return Status();
  }));
  return bytes;
}

inline int LostKeys(const Filter& filter, int keys) {
  int lost = 0;
  for (int i = 0; i < keys; ++i) lost += !filter.MayContain(Key(i));
  return lost;
}

// Runs `child` in a process whose exit code is 0 if it returns true.
inline pid_t Spawn(const std::function<bool()>& child) {
  const pid_t pid = fork();
  if (pid == 0) _exit(child() ? 0 : 1);
  REQUIRE(pid > 0);
  return pid;
}

inline int Wait(pid_t pid) {
  int status = 0;
  REQUIRE(waitpid(pid, &status, 0) == pid);
  return status;
}

inline ptrdiff_t FileCount(const ScratchFolder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_FILES_SAMPLES_H_
