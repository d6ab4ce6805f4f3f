#ifndef BLOOMLINE_INTERNAL_KEY_READER_H_
#define BLOOMLINE_INTERNAL_KEY_READER_H_

// Reads key files for our programs. Not installed.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bloomline::internal {

enum class KeyFormat {
  // A key per line, without its LF, the CRs before that, or a leading UTF-8
  // byte-order mark. Any other CR or space is part of the key, and a blank line
  // is the empty key. A NUL byte is refused, as is a file whose lines all end
  // in a lone CR.
  kLines,
  // Each key ends in a NUL byte, as `find -print0` writes them. Lines without
  // any are refused.
  kNul,
  // Lines of hex digits in either case, with or without "0x" or spaces around.
  kHex,
};

// The flag that chooses the format, and its values.
inline constexpr char kKeyFormatFlag[] = "--key-format";
inline constexpr char kKeyFormatNames[] = "lines|nul|hex";
std::optional<KeyFormat> ParseKeyFormat(std::string_view name);

// Streams keys in batches. The last key needs no terminator. UTF-16 and UTF-32
// are refused.
//
//   KeyReader reader(path, format);
//   while (reader.Next()) Use(reader.keys());
//   if (!reader.ok()) Fail(reader.error());
class KeyReader {
 public:
  static constexpr size_t kMaxBatch = 1024;
  static constexpr size_t kMaxLineBytes = size_t{16} << 20;

  // The path "-" is standard input. A failure to open shows in ok().
  KeyReader(const std::string& path, KeyFormat format);
  KeyReader(const KeyReader&) = delete;
  KeyReader& operator=(const KeyReader&) = delete;
  ~KeyReader();

  // Moves to the next 1 to kMaxBatch keys, and waits only while it has none.
  // Returns false at the end or on an error, once every key before that point
  // has been delivered.
  bool Next();

  // The batch, and each key as it was spelled (which differs only for kHex).
  // Both are valid until Next().
  const std::vector<std::string_view>& keys() const {
    return format_ == KeyFormat::kHex ? decoded_keys_ : lines_;
  }
  const std::vector<std::string_view>& lines() const { return lines_; }

  // The part of the file that holds all of the batch's lines.
  std::string_view text() const {
    const char* const end = lines_.back().data() + lines_.back().size();
    return {lines_[0].data(), static_cast<size_t>(end - lines_[0].data())};
  }

  // Names the file and line of the batch's key `index`, for a message.
  std::string Place(size_t index) const {
    return PlaceOfLine(lines_accepted_ - lines_.size() + index + 1);
  }

  // Under kLines, names the batch's first line that holds a CR or ends in a
  // space or tab: bytes that nobody sees make a key that nobody will ask for.
  // In any format, names the compression of a file that is not yet refused.
  std::optional<std::string> Warning() const;
  bool is_compressed() const { return compression_advice_ != nullptr; }

  // Whether the next Next() will read, and so may wait: the time to flush.
  bool drained() const { return scanned_ == end_; }

  uint64_t bytes_read() const { return bytes_read_; }
  uint64_t file_size() const { return file_size_; }  // Zero for a pipe.

  // The error names the file, the line if there is one, and the cause.
  bool ok() const { return error_.empty(); }
  const std::string& error() const { return error_; }

 private:
  void Fill();
  void Split();
  bool Accept(std::string_view line);
  bool CheckUnfinishedLine(std::string_view line);
  bool CheckEncoding(std::string_view line);
  void DecodeHex();
  std::string PlaceOfLine(uint64_t number) const;
  bool FailAt(uint64_t line_number, const std::string& cause);

  const KeyFormat format_;
  const std::string name_;
  int fd_ = -1;
  bool at_end_ = false;
  uint64_t bytes_read_ = 0;
  uint64_t file_size_ = 0;
  uint64_t lines_accepted_ = 0;
  std::string error_;
  const char* compression_advice_ = nullptr;

  // buffer_[begin_, end_) is unread, with no terminator before scanned_.
  std::vector<char> buffer_;
  size_t begin_ = 0;
  size_t scanned_ = 0;
  size_t end_ = 0;
  bool needs_checks_ = true;  // Whether the buffer may hold a line to refuse.
  bool has_cr_ = false;

  std::vector<std::string_view> lines_;
  std::vector<char> decoded_;
  std::vector<std::string_view> decoded_keys_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_KEY_READER_H_
