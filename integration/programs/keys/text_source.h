#ifndef BLOOMLINE_PROGRAMS_KEYS_TEXT_SOURCE_H_
#define BLOOMLINE_PROGRAMS_KEYS_TEXT_SOURCE_H_

#include <iconv.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bloomline::internal {

// The bytes of a file. After the byte-order mark of UTF-16 or UTF-32, they are
// converted to UTF-8. Every call may throw BadInput.
class TextSource {
 public:
  // The path "-" is standard input.
  explicit TextSource(const std::string& path);
  TextSource(const TextSource&) = delete;
  TextSource& operator=(const TextSource&) = delete;
  ~TextSource();

  // Waits only while it has nothing, and gives 0 at the end. `capacity` must be
  // at least 4.
  size_t Read(char* buffer, size_t capacity);

  uint64_t bytes_read() const { return bytes_read_; }
  uint64_t file_size() const { return file_size_; }  // Zero for a pipe.

 private:
  size_t ReadFile(char* buffer, size_t capacity);
  bool ReadAhead();
  std::string Opening(std::string_view stops);
  void Start();

  int fd_ = -1;
  uint64_t bytes_read_ = 0;
  uint64_t file_size_ = 0;
  bool has_started_ = false;
  bool at_end_ = false;
  std::string ahead_;  // Read from the file, but not yet given out.
  std::optional<iconv_t> converter_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_PROGRAMS_KEYS_TEXT_SOURCE_H_
