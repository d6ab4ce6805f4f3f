#include "bloomline/internal/key_reader.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstring>

#include "bloomline/internal/compression.h"

namespace bloomline::internal {
namespace {

using namespace std::string_view_literals;

// Small enough that the keys are still in the cache when they are hashed.
constexpr size_t kBufferBytes = size_t{128} << 10;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

bool StartsWith(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

bool Contains(std::string_view text, char byte) {
  return text.find(byte) != std::string_view::npos;
}

ssize_t ReadSome(int fd, char* buffer, size_t capacity) {
  for (;;) {
    const ssize_t count = read(fd, buffer, capacity);
    if (count >= 0 || (errno != EINTR && errno != EAGAIN)) return count;
    pollfd readable = {fd, POLLIN, 0};  // A parent may have set O_NONBLOCK.
    poll(&readable, 1, -1);
  }
}

}  // namespace

std::optional<KeyFormat> ParseKeyFormat(std::string_view name) {
  if (name == "lines") return KeyFormat::kLines;
  if (name == "nul") return KeyFormat::kNul;
  if (name == "hex") return KeyFormat::kHex;
  return std::nullopt;
}

KeyReader::KeyReader(const std::string& path, KeyFormat format)
    : format_(format),
      name_(path == "-" ? "standard input" : path),
      buffer_(kBufferBytes) {
  fd_ = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                    : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat info;
  if (fd_ < 0 || fstat(fd_, &info) != 0) {
    error_ = name_ + ": " + std::strerror(errno);
  } else if (S_ISDIR(info.st_mode)) {
    error_ = name_ + ": is a folder, not a file of keys";
  } else if (S_ISREG(info.st_mode)) {
    file_size_ = info.st_size;
  }
}

KeyReader::~KeyReader() {
  if (fd_ >= 0) close(fd_);
}

bool KeyReader::Next() {
  lines_.clear();
  while (ok() && lines_.empty() && !(at_end_ && begin_ == end_)) {
    if (drained()) Fill();
    if (ok()) Split();
  }
  if (format_ == KeyFormat::kHex) DecodeHex();
  return !lines_.empty();
}

std::optional<std::string> KeyReader::Warning() const {
  if (is_compressed()) {
    return ok() ? std::optional(name_ + ": " + compression_advice_)
                : std::nullopt;
  }
  for (size_t i = 0; format_ == KeyFormat::kLines && i < lines_.size(); ++i) {
    const std::string_view key = lines_[i];
    if (has_cr_ && Contains(key, '\r')) {
      return Place(i) +
             " holds a CR, which is part of its key and ends no line";
    }
    if (!key.empty() && (key.back() == ' ' || key.back() == '\t')) {
      return Place(i) + " ends in a space or tab, which is part of its key";
    }
  }
  return std::nullopt;
}

void KeyReader::Fill() {
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    scanned_ = end_ -= begin_;
    begin_ = 0;
  }
  if (end_ == buffer_.size()) {
    if (!CheckUnfinishedLine({buffer_.data(), end_})) return;
    buffer_.resize(2 * end_);
  }
  const ssize_t count =
      ReadSome(fd_, buffer_.data() + end_, buffer_.size() - end_);
  if (count < 0) {
    error_ = name_ + ": " + std::strerror(errno);
    return;
  }
  at_end_ = count == 0;
  end_ += count;
  bytes_read_ += count;
  if (bytes_read_ == end_) {  // The buffer starts where the file does.
    compression_advice_ = CompressionAdvice({buffer_.data(), end_});
  }
  has_cr_ = Contains({buffer_.data(), end_}, '\r');
  needs_checks_ =
      lines_accepted_ == 0 || end_ > kBufferBytes ||
      (format_ != KeyFormat::kNul && Contains({buffer_.data(), end_}, '\0'));
}

void KeyReader::Split() {
  const char terminator = format_ == KeyFormat::kNul ? '\0' : '\n';
  const std::string_view text(buffer_.data(), end_);
  while (lines_.size() < kMaxBatch) {
    const size_t stop = text.find(terminator, scanned_);
    if (stop == std::string_view::npos) {
      scanned_ = end_;
      break;
    }
    if (!Accept({text.data() + begin_, stop - begin_})) return;
    begin_ = scanned_ = stop + 1;
  }
  if (at_end_) {
    const std::string_view last = text.substr(begin_);
    begin_ = end_;
    const bool is_lone_mark = format_ != KeyFormat::kNul && last == kUtf8Mark;
    if (!last.empty() && !is_lone_mark && CheckUnfinishedLine(last)) {
      Accept(last);
    }
  }
}

inline bool KeyReader::Accept(std::string_view line) {
  if (needs_checks_ && !CheckEncoding(line)) return false;
  if (format_ != KeyFormat::kNul) {
    // Files joined by `cat` have a mark at the start of later lines too.
    if (StartsWith(line, kUtf8Mark)) line.remove_prefix(kUtf8Mark.size());
    while (!line.empty() && line.back() == '\r') line.remove_suffix(1);
  }
  lines_.emplace_back(line.data(), line.size());
  ++lines_accepted_;
  return true;
}

bool KeyReader::CheckUnfinishedLine(std::string_view line) {
  const bool is_all_there_is =
      lines_accepted_ == 0 && (at_end_ || line.size() > kMaxLineBytes);
  if (format_ != KeyFormat::kNul && is_all_there_is && !Contains(line, '\0') &&
      Contains(line.substr(0, line.find_last_not_of('\r') + 1), '\r')) {
    return FailAt(1, "lines end in CR alone; convert with: tr '\\r' '\\n'");
  }
  if (format_ == KeyFormat::kNul && is_all_there_is && Contains(line, '\n')) {
    return FailAt(1,
                  "has lines but no NUL byte; leave out --key-format nul, or "
                  "end each key in a NUL");
  }
  return CheckEncoding(line);
}

bool KeyReader::CheckEncoding(std::string_view line) {
  const uint64_t number = lines_accepted_ + 1;
  if (number == 1) {
    const bool is_utf32 = StartsWith(line, "\xFF\xFE\0\0"sv) ||
                          StartsWith(line, "\0\0\xFE\xFF"sv);
    if (is_utf32 || StartsWith(line, "\xFF\xFE") ||
        StartsWith(line, "\xFE\xFF")) {
      const std::string encoding = is_utf32 ? "UTF-32" : "UTF-16";
      return FailAt(number, "the text is " + encoding +
                                "; convert with: iconv -f " + encoding +
                                " -t UTF-8");
    }
  }
  if (Contains(line, '\0')) {
    return FailAt(number,
                  "holds a NUL byte; convert UTF-16 or UTF-32 text to UTF-8, "
                  "unpack a compressed file, or use --key-format nul or hex");
  }
  if (line.size() > kMaxLineBytes) {
    return FailAt(number, "longer than the limit of " +
                              std::to_string(kMaxLineBytes >> 20) + " MiB");
  }
  return true;
}

void KeyReader::DecodeHex() {
  decoded_.resize(buffer_.size() / 2);
  decoded_keys_.clear();
  char* out = decoded_.data();
  for (std::string_view digits : lines_) {
    digits = digits.substr(0, digits.find_last_not_of(" \t") + 1);
    while (StartsWith(digits, " ") || StartsWith(digits, "\t")) {
      digits.remove_prefix(1);
    }
    if (StartsWith(digits, "0x") || StartsWith(digits, "0X")) {
      digits.remove_prefix(2);
    }
    const char* const key = out;
    for (; digits.size() >= 2; digits.remove_prefix(2)) {
      uint8_t byte = 0;
      const char* const stop = digits.data() + 2;
      if (std::from_chars(digits.data(), stop, byte, 16).ptr != stop) break;
      *out++ = static_cast<char>(byte);
    }
    if (!digits.empty()) {
      FailAt(lines_accepted_ - lines_.size() + decoded_keys_.size() + 1,
             "not hex: expected pairs of the digits 0-9 and a-f");
      break;
    }
    decoded_keys_.emplace_back(key, out - key);
  }
  lines_.resize(decoded_keys_.size());
}

std::string KeyReader::PlaceOfLine(uint64_t number) const {
  return name_ + (format_ == KeyFormat::kNul ? ": key " : ": line ") +
         std::to_string(number);
}

bool KeyReader::FailAt(uint64_t line_number, const std::string& cause) {
  error_ = is_compressed() ? name_ + ": " + compression_advice_
                           : PlaceOfLine(line_number) + ": " + cause;
  return false;
}

}  // namespace bloomline::internal
