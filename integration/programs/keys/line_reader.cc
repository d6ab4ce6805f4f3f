#include "keys/line_reader.h"

#include <cstring>

namespace bloomline::internal {
namespace {

// Small enough that the keys are still in the cache when they are hashed.
constexpr size_t kBufferBytes = size_t{128} << 10;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

}  // namespace

LineReader::LineReader(const std::string& path, char terminator)
    : source_(path), terminator_(terminator), buffer_(kBufferBytes) {}

bool LineReader::Next(size_t most, std::vector<std::string_view>* lines) {
  while (lines->empty() && !(at_end_ && begin_ == end_)) {
    if (drained()) Fill();
    Split(most, lines);
  }
  return !lines->empty();
}

void LineReader::Fill() {
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    scanned_ = end_ -= begin_;
    begin_ = 0;
  }
  if (buffer_.size() - end_ < kBufferBytes / 2) {
    CheckUnfinishedLine({buffer_.data(), end_});
    buffer_.resize(2 * buffer_.size());
  }
  const size_t count = source_.Read(&buffer_[end_], buffer_.size() - end_);
  at_end_ = count == 0;
  end_ += count;
  needs_checks_ =
      end_ > kBufferBytes ||
      (terminator_ != '\0' && Contains({buffer_.data(), end_}, '\0'));
}

void LineReader::Split(size_t most, std::vector<std::string_view>* lines) {
  const std::string_view text(buffer_.data(), end_);
  while (lines->size() < most) {
    const size_t stop = text.find(terminator_, scanned_);
    if (stop == std::string_view::npos) {
      scanned_ = end_;
      break;
    }
    Accept({text.data() + begin_, stop - begin_}, lines);
    begin_ = scanned_ = stop + 1;
  }
  if (!at_end_) return;
  const std::string_view last = text.substr(begin_);
  begin_ = end_;
  if (last.empty() || (terminator_ != '\0' && last == kUtf8Mark)) return;
  CheckUnfinishedLine(last);
  Accept(last, lines);
}

inline void LineReader::Accept(std::string_view line,
                               std::vector<std::string_view>* lines) {
  if (needs_checks_) CheckLine(line);
  if (terminator_ != '\0') {
    // Files joined by `cat` have a mark at the start of later lines too.
    if (StartsWith(line, kUtf8Mark)) line.remove_prefix(kUtf8Mark.size());
    while (!line.empty() && line.back() == '\r') line.remove_suffix(1);
  }
  lines->emplace_back(line.data(), line.size());
  ++lines_read_;
}

void LineReader::CheckUnfinishedLine(std::string_view line) const {
  if (lines_read_ == 0 && (at_end_ || line.size() > kMaxLineBytes)) {
    if (terminator_ != '\0' && !Contains(line, '\0') &&
        Contains(line.substr(0, line.find_last_not_of('\r') + 1), '\r')) {
      throw BadInput(1, "lines end in CR alone; convert with: tr '\\r' '\\n'");
    }
    if (terminator_ == '\0' && Contains(line, '\n')) {
      throw BadInput(1,
                     "has lines but no NUL byte; leave out --key-format nul, "
                     "or end each key in a NUL");
    }
  }
  CheckLine(line);
}

void LineReader::CheckLine(std::string_view line) const {
  if (Contains(line, '\0')) {
    throw BadInput(
        lines_read_ + 1,
        "holds a NUL byte; convert UTF-16 without a byte-order mark "
        "to UTF-8, unpack a compressed file, or use --key-format nul");
  }
  if (line.size() > kMaxLineBytes) {
    throw BadInput(lines_read_ + 1, "longer than the limit of " +
                                        std::to_string(kMaxLineBytes >> 20) +
                                        " MiB");
  }
}

}  // namespace bloomline::internal
