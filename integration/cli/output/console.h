#ifndef BLOOMLINE_CLI_OUTPUT_CONSOLE_H_
#define BLOOMLINE_CLI_OUTPUT_CONSOLE_H_

// Standard output and standard error. Throughout the command, a function that
// returns false has already said why.

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "bloomline/status.h"

namespace bloomline::cli {

// If one of them is closed, a filter file could take its number and receive our
// messages. This holds the number, and using it still fails.
void ReserveStandardDescriptors();

// Writes one line to standard error, with control characters escaped.
void Say(const std::string& message);
void Warn(const std::string& message);
bool Fail(const std::string& message);  // Returns false.

// Fails with "subject: cause" unless `status` is OK.
[[nodiscard]] bool Check(Status status, const std::string& subject);

// Writes to standard output. If its reader has gone, this raises SIGPIPE.
[[nodiscard]] bool Print(std::string_view text);

// Collects lines for standard output, until Flush() writes them.
class LineWriter {
 public:
  explicit LineWriter(char terminator) : terminator_(terminator) {}

  void Append(std::string_view line) {
    const size_t end = size_ + line.size() + 1;
    if (end > buffer_.size()) buffer_.resize(2 * end);
    std::memcpy(&buffer_[size_], line.data(), line.size());
    buffer_[end - 1] = terminator_;
    size_ = end;
  }

  [[nodiscard]] bool Flush();

 private:
  const char terminator_;
  std::vector<char> buffer_;
  size_t size_ = 0;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_OUTPUT_CONSOLE_H_
