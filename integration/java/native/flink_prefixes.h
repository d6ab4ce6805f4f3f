#ifndef BLOOMLINE_JAVA_NATIVE_FLINK_PREFIXES_H_
#define BLOOMLINE_JAVA_NATIVE_FLINK_PREFIXES_H_

// The prefix extractor for Flink's keyed state. A map's entry is stored under
//
//   | key group | the stream's key | namespace | the map's key |
//   |<--------------- prefix --------------->|
//
// Outside a window the namespace is one byte, so the prefix ends one byte after
// the stream's key. A map's seek then has just the prefix as its target. And
// the prefix of a ValueState is its whole key, so it adds nothing to a filter.

#include <cstddef>
#include <cstdint>
#include <string>

#include "budget/exact_prefixes.h"

namespace bloomline::java {

class FlinkPrefixes final : public rocksdb::SliceTransform {
 public:
  // As in KeyLayout.java. Any other `key_format` is the length of each key.
  static constexpr int kString = -1;
  static constexpr int kRow = -2;

  // RocksDB filters no seek in a file that was written under another name.
  FlinkPrefixes(int key_group_bytes, int key_format)
      : key_group_bytes_(key_group_bytes),
        key_format_(key_format),
        name_(std::string(internal::kExactPrefixesName) +
              "flink:" + std::to_string(key_group_bytes) + ":" +
              std::to_string(key_format)) {}

  const char* Name() const override { return name_.c_str(); }

  bool InDomain(const rocksdb::Slice& key) const override {
    return EndOfStreamKey(key) < key.size();
  }

  rocksdb::Slice Transform(const rocksdb::Slice& key) const override {
    return {key.data(), EndOfStreamKey(key) + 1};
  }

 private:
  // At least the size of `key` if it is cut short, or has another layout.
  size_t EndOfStreamKey(const rocksdb::Slice& key) const {
    size_t end = key_group_bytes_;
    const auto next = [&]() -> uint64_t {
      return end++ < key.size() ? static_cast<uint8_t>(key[end - 1]) : 0;
    };
    if (key_format_ == kRow) {
      // The row's size comes first, in big-endian order.
      uint64_t size = 0;
      for (int i = 0; i < 4; ++i) size = size << 8 | next();
      return end + size;
    }
    if (key_format_ != kString) return end + key_format_;

    // The length plus one comes first, and then each character. All have seven
    // bits in a byte, whose high bit says that another byte follows.
    const auto next_number = [&] {
      uint64_t number = 0;
      for (uint64_t byte = 0x80, shift = 0; byte >= 0x80 && shift < 35;
           shift += 7) {
        byte = next();
        number |= (byte & 0x7F) << shift;
      }
      return number;
    };
    for (uint64_t left = next_number(); left > 1 && end < key.size(); --left) {
      next_number();
    }
    return end;
  }

  const size_t key_group_bytes_;
  const int key_format_;
  const std::string name_;
};

}  // namespace bloomline::java

#endif  // BLOOMLINE_JAVA_NATIVE_FLINK_PREFIXES_H_
