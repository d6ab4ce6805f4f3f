#ifndef BLOOMLINE_TESTS_LIB_REFERENCE_SCAN_READER_H_
#define BLOOMLINE_TESTS_LIB_REFERENCE_SCAN_READER_H_

// Follows docs/scan-format.md, and includes nothing of the library's.

#include <string>
#include <string_view>

#include "reference_reader.h"

namespace bloomline::test {

class ReferenceScanReader {
 public:
  bool Open(std::string_view filter) {
    if (filter.size() < 22) return false;
    const std::string_view trailer = filter.substr(filter.size() - 22);
    if (trailer.substr(17) != "\1BLSC") return false;
    values_ = trailer.substr(0, 8);
    kind_ = trailer[8];
    if (!HasValidRule()) return false;

    uint64_t checksum = XXH3_64bits(filter.data(), filter.size() - 13);
    for (const char byte : trailer.substr(9, 8)) {
      if (byte != static_cast<char>(checksum)) return false;
      checksum >>= 8;
    }
    const auto transform =
        static_cast<uint32_t>(XXH3_64bits(trailer.data(), 9)) | 1;
    return block_.Open(filter.substr(0, filter.size() - 22), transform) == 0;
  }

  // Whether the block has every entry that a writer must make for `key`.
  bool HasEntriesOf(std::string_view key) const {
    for (size_t length = 1; length <= 255; ++length) {
      const bool is_entry =
          kind_ == 1 ? values_.find(static_cast<char>(length)) != kNowhere
                     : length <= key.size() && key[length - 1] == values_[0];
      if (!is_entry) continue;
      std::string entry(key);
      entry.resize(length, '\0');
      if (!block_.MayContain(entry)) return false;
    }
    return true;
  }

 private:
  static constexpr size_t kNowhere = std::string_view::npos;

  bool HasValidRule() const {
    if (kind_ == 2) return values_.find_first_not_of('\0', 1) == kNowhere;
    const std::string_view lengths = values_.substr(0, values_.find('\0'));
    for (size_t i = 1; i < lengths.size(); ++i) {
      if (lengths.substr(i, 1) <= lengths.substr(i - 1, 1)) return false;
    }
    return kind_ == 1 && !lengths.empty() &&
           values_.find_first_not_of('\0', lengths.size()) == kNowhere;
  }

  std::string_view values_;
  char kind_ = 0;
  ReferenceReader block_;
};

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_LIB_REFERENCE_SCAN_READER_H_
