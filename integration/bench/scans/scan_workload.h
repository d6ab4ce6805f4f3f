#ifndef BLOOMLINE_BENCH_SCANS_SCAN_WORKLOAD_H_
#define BLOOMLINE_BENCH_SCANS_SCAN_WORKLOAD_H_

// Time series, and the scans that are asked of them. A key is an 8-byte device,
// a 2-byte metric and an 8-byte time, all big-endian. Each device has about 20
// rows over 8 metrics, and the time rises by one with each row written.

#include <cstddef>
#include <cstdint>
#include <string>

#include "subjects/key_set.h"
#include "support/random.h"

namespace bloomline::bench {

KeySet MakeTimeSeries(size_t rows, uint64_t seed);

enum class ScanKind {
  kAbsentDevice,
  kDevice,
  kMetric,
  kWindow,     // 600 ticks of one metric: nearly always empty.
  kNearMiss,   // The 16 ticks after a stored row.
  kWide,       // The first 10 rows of a range that no filter can decide.
  kBackwards,  // kAbsentDevice, from its end.
};

struct Scan {
  std::string low;
  std::string high;
  bool is_prefix = false;  // Then `low` is the prefix.
  bool goes_backwards = false;
  size_t row_limit = SIZE_MAX;
  size_t rows = 0;  // The right answer.
};

Scan MakeScan(ScanKind kind, const KeySet& series, Random& random);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SCANS_SCAN_WORKLOAD_H_
