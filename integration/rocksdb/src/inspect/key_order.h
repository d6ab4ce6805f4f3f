#ifndef BLOOMLINE_ROCKSDB_SRC_INSPECT_KEY_ORDER_H_
#define BLOOMLINE_ROCKSDB_SRC_INSPECT_KEY_ORDER_H_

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

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_INSPECT_KEY_ORDER_H_
