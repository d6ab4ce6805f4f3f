#ifndef BLOOMLINE_SCAN_H_
#define BLOOMLINE_SCAN_H_

// A scan filter tells whether a table may hold a key with some prefix, or in
// some range. Keys are byte strings in bytewise order.
//
// Its *rule* says which prefixes of each key it holds:
//
//   lengths:8+10+17   Those of these lengths: up to eight, each up to 255.
//   delimiter:/       Those that end in this byte, which may be written 0x2f.
//
// A rule may end in ",rate:0.1%" or in ",bits:10", for the false-positive rate
// or the memory of each prefix. The default is a rate of 1%.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "bloomline/builder.h"
#include "bloomline/reader.h"
#include "bloomline/status.h"

namespace bloomline {

// Not API: it stands here so that a ScanReader needs no allocation.
namespace internal {

class ScanAccess;

struct ScanRule {
  static constexpr size_t kMaxPrefix = 255;
  enum class Kind : uint8_t { kNone = 0, kLengths = 1, kDelimiter = 2 };

  // The rising lengths, or the delimiter; then zeros.
  std::array<uint8_t, 8> values = {};
  Kind kind = Kind::kNone;
};

}  // namespace internal

// Collects a table's keys, then writes its scan filter. It holds 8 bytes per
// prefix until then. One thread may use it at a time.
//
//   ScanBuilder builder("lengths:8+10+17");
//   for (std::string_view key : keys) builder.Add(key);
//   std::string filter;
//   Status status = builder.Finish(&filter);
class ScanBuilder {
 public:
  // With a faulty rule, status() names the fault and Finish() fails.
  explicit ScanBuilder(std::string_view rule) noexcept;

  // Add the keys of deletions too. Any order works, but sorted keys take the
  // least memory, as a prefix that the key before had too is stored once.
  void Add(std::string_view key) noexcept;

  // OK, or the reason why the rule was refused or a key was not stored.
  Status status() const noexcept;

  // As in Builder. A successful Finish() readies it for the next table.
  Status Prepare(size_t* size) noexcept;
  Status Finish(void* buffer, size_t capacity, size_t* size) noexcept;
  Status Finish(std::string* filter) noexcept;

 private:
  void AddPrefixes(std::string_view key, size_t stored_bytes) noexcept;

  internal::ScanRule rule_;
  Status rule_status_;
  Builder prefixes_;

  // The start of the key before, unless `is_first_key_`.
  char last_key_[internal::ScanRule::kMaxPrefix] = {};
  size_t last_key_size_ = 0;
  bool is_first_key_ = true;
};

// Answers "no such key" (false) or "maybe" (true) from a scan filter whose
// bytes it borrows. Whatever the filter's rule cannot decide is "maybe". It is
// trivially copyable, allocates nothing, and any number of threads may share
// one.
class ScanReader {
 public:
  // A reader without a filter: it answers "maybe" to everything.
  ScanReader() noexcept = default;

  // Verifies a checksum of all of `filter`, so open it once for each table. On
  // failure `*reader` has no filter. `filter` must outlive the reader.
  static Status Open(std::string_view filter, ScanReader* reader) noexcept;

  bool MayContainPrefix(std::string_view prefix) const noexcept;

  // The range runs from `low` up to, but not including, `high`.
  bool MayContainRange(std::string_view low,
                       std::string_view high) const noexcept;

 private:
  friend class internal::ScanAccess;

  Reader prefixes_;
  internal::ScanRule rule_;
};

}  // namespace bloomline

#endif  // BLOOMLINE_SCAN_H_
