#include "output/progress.h"

#include <unistd.h>

#include <string>

#include "bloomline/internal/units.h"

namespace bloomline::cli {
namespace {

constexpr std::chrono::milliseconds kInterval(250);

}  // namespace

Progress::Progress(const char* activity, bool prints_lines)
    : activity_(activity),
      enabled_(isatty(STDERR_FILENO) &&
               !(prints_lines && isatty(STDOUT_FILENO))),
      due_(Clock::now() + kInterval) {}

void Progress::Update(uint64_t keys, uint64_t bytes_read, uint64_t file_size) {
  if (!enabled_ || Clock::now() < due_) return;
  due_ = Clock::now() + kInterval;
  std::string line = activity_ + (": " + FormatCount(keys)) + " keys";
  if (file_size >= bytes_read) {
    line += ", " + std::to_string(100 * bytes_read / file_size) + "%";
  }
  internal::ShowProgress(line);
}

}  // namespace bloomline::cli
