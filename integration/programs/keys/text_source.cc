#include "keys/text_source.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "bloomline/internal/packed_files.h"
#include "keys/text.h"

namespace bloomline::internal {

using namespace std::string_view_literals;

namespace {

bool IsText(std::string_view bytes) {
  return bytes.find_first_of("\0\1\2\3\4"sv) == bytes.npos && IsUtf8(bytes);
}

}  // namespace

TextSource::TextSource(const std::string& path)
    : fd_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat info = {};
  if (fd_ < 0 || fstat(fd_, &info) != 0)
    throw BadInput(0, std::strerror(errno));
  if (S_ISDIR(info.st_mode)) {
    close(fd_);
    throw BadInput(0, "is a folder, not a file of keys");
  }
  if (S_ISREG(info.st_mode)) file_size_ = info.st_size;
}

TextSource::~TextSource() {
  if (converter_) iconv_close(*converter_);
  close(fd_);
}

size_t TextSource::ReadFile(char* buffer, size_t capacity) {
  while (!at_end_) {
    const ssize_t count = read(fd_, buffer, capacity);
    at_end_ = count == 0;
    if (count > 0) {
      bytes_read_ += count;
      return count;
    }
    if (count < 0 && errno == EAGAIN) {  // A parent has set O_NONBLOCK.
      pollfd readable = {fd_, POLLIN, 0};
      poll(&readable, 1, -1);
    } else if (count < 0 && errno != EINTR) {
      throw BadInput(0, std::strerror(errno));
    }
  }
  return 0;
}

// False at the end.
bool TextSource::ReadAhead() {
  constexpr size_t kBytes = 64 << 10;
  const size_t size = ahead_.size();
  ahead_.resize(size + kBytes);
  ahead_.resize(size + ReadFile(&ahead_[size], kBytes));
  return ahead_.size() > size;
}

// Waits for the bytes before the first of `stops`, up to 512 of them.
std::string TextSource::Opening(std::string_view stops) {
  constexpr size_t kBytes = 512;
  while (ahead_.size() < kBytes && ahead_.find_first_of(stops) == ahead_.npos &&
         ReadAhead()) {
  }
  return ahead_.substr(0, std::min(ahead_.find_first_of(stops), kBytes));
}

void TextSource::Start() {
  // A first key that is text tells enough, so a pipe's keys need not wait. But
  // LZMA and bzip2 start as text.
  const std::string key = Opening("\n\0"sv);
  if (IsText(key) && !key.empty() && key != "]" && !StartsWith(key, "BZh")) {
    return;
  }
  const std::string line = Opening("\n");
  if (StartsWith(line, "\xFF\xFE\0\0"sv) ||
      StartsWith(line, "\0\0\xFE\xFF"sv)) {
    converter_ = iconv_open("UTF-8", "UTF-32");
  } else if (StartsWith(line, "\xFF\xFE") || StartsWith(line, "\xFE\xFF")) {
    converter_ = iconv_open("UTF-8", "UTF-16");
  } else if (!IsText(line)) {
    const std::string advice = UnpackingAdvice(line);
    if (!advice.empty()) throw BadInput(0, advice);
  }
  if (converter_ && reinterpret_cast<intptr_t>(*converter_) == -1) {
    converter_.reset();
    throw BadInput(0, "is UTF-16 or UTF-32, which this system's iconv lacks");
  }
}

size_t TextSource::Read(char* buffer, size_t capacity) {
  if (!std::exchange(has_started_, true)) Start();
  if (!converter_) {
    if (ahead_.empty()) return ReadFile(buffer, capacity);
    const size_t count = ahead_.copy(buffer, capacity);
    ahead_.erase(0, count);
    return count;
  }
  do {
    char* in = ahead_.data();
    size_t in_left = ahead_.size();
    size_t out_left = capacity;
    const bool is_damaged =
        iconv(*converter_, &in, &in_left, &buffer, &out_left) == SIZE_MAX &&
        errno == EILSEQ;
    ahead_.erase(0, ahead_.size() - in_left);
    if (out_left < capacity) return capacity - out_left;
    if (is_damaged) break;
  } while (ReadAhead());
  if (ahead_.empty()) return 0;
  throw BadInput(0,
                 "starts as UTF-16 or UTF-32, but is damaged or cut at byte " +
                     std::to_string(bytes_read_ - ahead_.size()));
}

}  // namespace bloomline::internal
