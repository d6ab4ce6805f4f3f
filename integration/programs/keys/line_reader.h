#ifndef BLOOMLINE_PROGRAMS_KEYS_LINE_READER_H_
#define BLOOMLINE_PROGRAMS_KEYS_LINE_READER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "keys/text.h"
#include "keys/text_source.h"

namespace bloomline::internal {

inline constexpr size_t kMaxLineBytes = size_t{16} << 20;

// Cuts a file into lines, or at its NUL bytes. The last line needs no
// terminator. Every call may throw BadInput.
class LineReader {
 public:
  LineReader(const std::string& path, char terminator);

  // Adds 1 to `most` lines, and waits only while it has none. They are valid
  // until the next call, also those before an exception. False at the end.
  bool Next(size_t most, std::vector<std::string_view>* lines);

  uint64_t lines_read() const { return lines_read_; }

  // Whether the next Next() will read, and so may wait.
  bool drained() const { return scanned_ == end_; }

  const TextSource& source() const { return source_; }

 private:
  void Fill();
  void Split(size_t most, std::vector<std::string_view>* lines);
  void Accept(std::string_view line, std::vector<std::string_view>* lines);
  void CheckUnfinishedLine(std::string_view line) const;
  void CheckLine(std::string_view line) const;

  TextSource source_;
  const char terminator_;
  bool at_end_ = false;
  uint64_t lines_read_ = 0;

  // buffer_[begin_, end_) is unread, with no terminator before scanned_.
  std::vector<char> buffer_;
  size_t begin_ = 0;
  size_t scanned_ = 0;
  size_t end_ = 0;
  bool needs_checks_ = true;  // Whether the buffer may hold a line to refuse.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_LINE_READER_H_
