#ifndef BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_CHECKSUMS_H_
#define BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_CHECKSUMS_H_

#include <rocksdb/db.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// Verifies the checksums of a database's scan filters. RocksDB does not do so
// for a file that was written under kNoChecksum, and does not say which files
// those are.
//
// Verifying takes far longer than a query, so the process remembers which
// filters in memory have passed.
class ScanChecksums {
 public:
  explicit ScanChecksums(const rocksdb::DB& db) : db_(db) {}

  // `filter` must be the bytes in a table's properties, not a copy.
  bool IsSound(std::string_view filter);

 private:
  const rocksdb::DB& db_;
  std::optional<uint64_t> session_;  // Differs for each opening of a database.
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_CHECKSUMS_H_
