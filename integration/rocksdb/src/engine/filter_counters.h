#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_FILTER_COUNTERS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_FILTER_COUNTERS_H_

#include <rocksdb/perf_context.h>
#include <rocksdb/perf_level.h>
#include <rocksdb/statistics.h>

#include <cstdint>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// Counts what RocksDB's table reader does when `keys` keys are not in a file's
// filter. `statistics` may be null.
inline void CountUsefulFilter(rocksdb::Statistics* statistics, int level,
                              uint64_t keys) {
  if (statistics != nullptr) {
    statistics->recordTick(rocksdb::BLOOM_FILTER_USEFUL, keys);
  }
  if (rocksdb::GetPerfLevel() < rocksdb::PerfLevel::kEnableCount) return;
  rocksdb::PerfContext& counters = *rocksdb::get_perf_context();
  counters.bloom_sst_miss_count += keys;
  if (counters.per_level_perf_context_enabled &&
      counters.level_to_perf_context != nullptr) {
    (*counters.level_to_perf_context)[static_cast<uint32_t>(level)]
        .bloom_filter_useful += keys;
  }
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_FILTER_COUNTERS_H_
