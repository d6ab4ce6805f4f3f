#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_ALLOWANCE_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_ALLOWANCE_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <tuple>

namespace bloomline::internal {

// The keys in a file's filters, loaded or not, and the memory that those
// filters take at any size.
struct FileCount {
  uint64_t keys = 0;
  uint64_t bookkeeping_bytes = 0;
};

// What a budget may spend: an average for each key, or a total.
struct Allowance {
  // An automatic budget starts with 0.75 of a 10-bit Bloom filter's memory.
  static constexpr double kAutomaticBitsPerKey = 7.5;

  // What a file adds to a budget in bits per key.
  uint64_t BytesForFile(FileCount file) const {
    if (file.keys == 0 || bits_per_key == 0) return 0;
    const auto bytes_at = [file](double bits) {
      return static_cast<uint64_t>(bits * static_cast<double>(file.keys) / 8);
    };
    // An automatic budget must beat Bloom's rate in a small file or partition
    // too. That takes 7.25 bits per key on top of the bookkeeping.
    const uint64_t least =
        is_automatic ? bytes_at(7.25) + file.bookkeeping_bytes : 0;
    // Without the last term, bookkeeping would leave a file or partition of a
    // few large values nothing for its filter.
    return std::max(
        {bytes_at(bits_per_key), least, 2 * file.bookkeeping_bytes});
  }

  auto fields() const {
    return std::tuple(bits_per_key, bytes, floor, is_automatic);
  }
  bool operator<(const Allowance& other) const {
    return fields() < other.fields();
  }
  bool operator==(const Allowance& other) const {
    return fields() == other.fields();
  }

  // One of these two is zero.
  double bits_per_key = 0;
  uint64_t bytes = 0;
  std::optional<double> floor;  // In bits per key.
  bool is_automatic = false;    // Whether the user gave no number.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_ALLOWANCE_H_
