#ifndef BLOOMLINE_BENCH_MEMORY_ROWS_H_
#define BLOOMLINE_BENCH_MEMORY_ROWS_H_

// The rows of a store of any size. A key is computed from its row's number, so
// keys take no memory, and they rise with that number.

#include <cstdint>
#include <string>
#include <vector>

namespace bloomline::bench {

enum class Schema { kHashed, kPaths, kSql };

// The rows of one column family.
class FamilyRows {
 public:
  // A seek asks for a prefix that this many consecutive rows have.
  static constexpr uint64_t kRowsPerPrefix = 4;

  // The default family comes first. Seeks go to the last.
  static std::vector<FamilyRows> Of(Schema schema, uint64_t keys);

  const char* name() const { return name_; }
  uint64_t size() const { return size_; }

  // An absent key or prefix sorts next to the row's own.
  std::string Key(uint64_t row, bool is_present = true) const;
  std::string Prefix(uint64_t row, bool is_present) const;
  void ValueOf(uint64_t row, std::string* value) const;

 private:
  enum class Keys { kHashes, kPaths, kRecords, kSecondaryIndex };

  FamilyRows(const char* name, Keys keys, uint64_t size, size_t value_bytes)
      : name_(name),
        keys_(keys),
        size_(size - size % kRowsPerPrefix),
        value_bytes_(value_bytes) {}

  const char* name_;
  Keys keys_;
  uint64_t size_;
  size_t value_bytes_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_ROWS_H_
