#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_ALLOWANCE_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_ALLOWANCE_H_

#include <algorithm>
#include <cstdint>
#include <optional>

namespace bloomline::internal {

// What a budget may spend: an average for each key, or a total.
struct Allowance {
  // Bookkeeping takes about half of this. Without such a minimum, files of a
  // few hundred large values would have nothing left for their filters.
  static constexpr uint64_t kLeastBytesPerFile = 1024;

  // What a file adds to a budget in bits per key.
  uint64_t BytesForFile(uint64_t keys) const {
    if (keys == 0 || bits_per_key == 0) return 0;
    return std::max(
        static_cast<uint64_t>(bits_per_key * static_cast<double>(keys) / 8),
        kLeastBytesPerFile);
  }

  // One of these two is zero.
  double bits_per_key = 0;
  uint64_t bytes = 0;
  std::optional<double> floor;  // In bits per key.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_ALLOWANCE_H_
