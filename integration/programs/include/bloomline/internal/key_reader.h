#ifndef BLOOMLINE_INTERNAL_KEY_READER_H_
#define BLOOMLINE_INTERNAL_KEY_READER_H_

// Reads key files for our programs. Not installed.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bloomline/internal/key_options.h"

namespace bloomline::internal {

// Streams keys in batches. In doubt it gives more keys or refuses, but never
// drops one. The keys and the error depend on the bytes alone, and not on how a
// pipe delivers them.
//
//   KeyReader reader(path, options);
//   while (reader.Next()) Use(reader.keys());
//   if (!reader.ok()) Fail(reader.error());
class KeyReader {
 public:
  static constexpr size_t kMaxBatch = 1024;

  // The path "-" is standard input. A failure to open shows in ok().
  KeyReader(const std::string& path, KeyOptions options);
  ~KeyReader();

  // Moves to the next 1 to kMaxBatch keys, and waits only while it has none.
  // Returns false at the end, or on an error, once the keys before it have been
  // delivered.
  bool Next();

  // The batch, and each key's line or row and its role. All are valid until
  // Next().
  const std::vector<std::string_view>& keys() const { return keys_; }
  const std::vector<std::string_view>& lines() const { return lines_; }
  const std::vector<KeyRole>& roles() const { return roles_; }

  // Names the file and line of the batch's key `index`, for a message.
  std::string Place(size_t index) const;

  // Whether the next Next() may wait: the time to flush.
  bool drained() const;

  uint64_t bytes_read() const;
  uint64_t file_size() const;  // Zero for a pipe.

  // The error names the file, the line if there is one, and the cause.
  bool ok() const { return error_.empty(); }
  const std::string& error() const { return error_; }

  // Under KeyUse::kAsk, the error that the file's shape would have been.
  const std::string& suspicion() const { return suspicion_; }

 private:
  struct Parts;

  void ReadMore();
  std::string PlaceOfLine(uint64_t number) const;

  const KeyOptions options_;
  const std::string name_;
  std::unique_ptr<Parts> parts_;
  std::string error_;
  std::string suspicion_;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> lines_;
  std::vector<KeyRole> roles_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_KEY_READER_H_
