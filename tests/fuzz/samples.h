#ifndef BLOOMLINE_TESTS_FUZZ_SAMPLES_H_
#define BLOOMLINE_TESTS_FUZZ_SAMPLES_H_

#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <string_view>

#include "bloomline/filter.h"
#include "require.h"

inline constexpr uint64_t kMaxBytes = 1 << 20;

// The path of a file that holds `bytes` until the next call.
inline std::string AsFile(std::string_view bytes) {
  static const int fd = memfd_create("input", 0);
  Require(ftruncate(fd, 0) == 0 && pwrite(fd, bytes.data(), bytes.size(), 0) ==
                                       static_cast<ssize_t>(bytes.size()));
  return "/proc/self/fd/" + std::to_string(fd);
}

// Whatever was accepted must work as a filter, and come back from a save.
inline void Exercise(bloomline::Filter& filter,
                     bloomline::FilterFormat format) {
  const std::string_view keys[] = {"", "a", "another key"};
  const bool changes = filter.AddBatch(keys, 3).ok();
  Require(changes != filter.read_only());
  (void)filter.Stats();
  std::string saved;
  const auto append = [&](std::string_view piece) {
    saved += piece;
    return bloomline::Status();
  };
  Require(filter.Save(append, format).ok());
  bloomline::Filter copy;
  Require(bloomline::Filter::Load(saved, {format}, &copy).ok());
  for (const std::string_view key : keys) {
    Require(filter.MayContain(key) || !changes);
    Require(filter.MayContain(key) == copy.MayContain(key));
  }
  (void)copy.Merge(filter);
  (void)copy.Remove(keys[0]);
  (void)copy.Freeze(&saved);
}

#endif  // BLOOMLINE_TESTS_FUZZ_SAMPLES_H_
