#ifndef BLOOMLINE_ROCKSDB_SRC_KEY_ORDER_H_
#define BLOOMLINE_ROCKSDB_SRC_KEY_ORDER_H_

#include <rocksdb/comparator.h>

#include <algorithm>
#include <string_view>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// A comparator as "less than", for keys without their timestamps. It may be
// unknown, and must then not be called.
class KeyOrder {
 public:
  explicit KeyOrder(const rocksdb::Comparator* comparator = nullptr)
      : comparator_(comparator) {}

  bool is_known() const { return comparator_ != nullptr; }

  bool operator()(std::string_view a, std::string_view b) const {
    return comparator_->CompareWithoutTimestamp(a, false, b, false) < 0;
  }

 private:
  const rocksdb::Comparator* comparator_;
};

inline std::string_view WithoutTimestamp(
    std::string_view key, const rocksdb::Comparator& comparator) {
  return key.substr(
      0, key.size() - std::min(key.size(), comparator.timestamp_size()));
}

// Whether this names one of RocksDB's bytewise comparators, which accept any
// bytes. Another comparator may expect whole keys, and read past the end of a
// prefix.
inline bool ComparesAnyBytes(std::string_view comparator_name) {
  return comparator_name.rfind("leveldb.BytewiseComparator", 0) == 0 ||
         comparator_name.rfind("rocksdb.ReverseBytewiseComparator", 0) == 0;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_KEY_ORDER_H_
