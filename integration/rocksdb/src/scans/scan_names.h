#ifndef BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_NAMES_H_
#define BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_NAMES_H_

// What scan filters store in a database. docs/scan-format.md specifies it.

#include <cstddef>
#include <string_view>

namespace bloomline::internal {

// A comparator whose order scan filters can follow. Each has its own table
// property. So if the comparator is replaced after UseScanFilter(), filters
// that kept or cut the wrong end of each key are never found.
struct ScanOrder {
  std::string_view comparator;
  std::string_view property;
  size_t timestamp_bytes;
};

inline constexpr ScanOrder kScanOrders[] = {
    {"leveldb.BytewiseComparator", "bloomline.scan", 0},
    {"leveldb.BytewiseComparator.u64ts", "bloomline.scan.u64ts", 8}};

// Null for any other comparator.
inline const ScanOrder* ScanOrderOf(std::string_view comparator) {
  for (const ScanOrder& order : kScanOrders) {
    if (order.comparator == comparator) return &order;
  }
  return nullptr;
}

// The start of the file's last key. The name sorts after those above, so that
// a search finds the filter at its first step.
inline constexpr char kLastKeyProperty[] = "bloomline.scan_last_key";
inline constexpr size_t kLastKeyBytes = 255;

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_NAMES_H_
