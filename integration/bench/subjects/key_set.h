#ifndef BLOOMLINE_BENCH_SUBJECTS_KEY_SET_H_
#define BLOOMLINE_BENCH_SUBJECTS_KEY_SET_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bloomline/internal/key_reader.h"

namespace bloomline::bench {

// Keys that lie end to end in memory, as they do in a table's blocks.
class KeyList {
 public:
  void Add(std::string_view key) {
    bytes_ += key;
    starts_.push_back(bytes_.size());
  }

  size_t size() const { return starts_.size() - 1; }
  size_t bytes() const { return bytes_.size(); }
  std::string_view operator[](size_t i) const {
    return {bytes_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }

 private:
  std::string bytes_;
  std::vector<size_t> starts_{0};
};

// Distinct keys in ascending order, and a supply of keys that are not among
// them. It is never empty.
class KeySet {
 public:
  static constexpr size_t kMaxKeys = 1'000'000'000;
  static constexpr size_t kMinKeySize = 8;

  // `key_size` is at least kMinKeySize.
  static KeySet Generate(size_t count, size_t key_size, uint64_t seed);

  // `keys` must be distinct, in ascending order, and at least one.
  static KeySet Of(KeyList keys) {
    KeySet set;
    set.keys_ = std::move(keys);
    set.from_file_ = true;  // Absent() must not take them for its own making.
    return set;
  }

  // Throws if the file cannot be read or has no key.
  static KeySet Read(const std::string& path,
                     const internal::KeyOptions& spelling);

  const KeyList& keys() const { return keys_; }
  size_t size() const { return keys_.size(); }

  // An absent key that sorts close after keys()[index], so that tables' key
  // ranges do not rule it out. Each `variant` gives another.
  void Absent(size_t index, uint32_t variant, std::string* key) const;

  // Such as "generated keys of 24 bytes".
  std::string Describe() const;

 private:
  bool IsAmongLaterKeys(size_t index, std::string_view key) const;

  KeyList keys_;
  bool from_file_ = false;
  uint64_t seed_ = 0;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SUBJECTS_KEY_SET_H_
