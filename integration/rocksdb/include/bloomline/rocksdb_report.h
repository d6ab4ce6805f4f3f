#ifndef BLOOMLINE_ROCKSDB_REPORT_H_
#define BLOOMLINE_ROCKSDB_REPORT_H_

// What a policy has built, and what a database's files have. Every call is
// thread-safe. "Keys" are what a filter holds: whole keys and prefixes.

#include <rocksdb/db.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bloomline/rocksdb.h"

#pragma GCC visibility push(default)

namespace bloomline {

// What a policy has built for one level since it was made.
struct BuildCounters {
  int level = -1;        // Where the files were written; -1 for SstFileWriter.
  uint64_t filters = 0;  // Each partition counts as one.
  uint64_t keys = 0;
  uint64_t bytes = 0;
  // The false-positive rate that they were sized for, averaged over `keys`.
  double expected_rate = 1;

  // Filters that could not be built, say for lack of memory, and so answer
  // "maybe" for every key. They are in none of the figures above.
  uint64_t failures = 0;
};

// Gives one entry for each level that `policy` has built for, lowest number
// first. Returns InvalidArgument if `policy` is not one of ours.
rocksdb::Status GetBuildCounters(const rocksdb::FilterPolicy& policy,
                                 std::vector<BuildCounters>* counters);

// The files that are now at one level and were written under one policy.
struct FileGroup {
  double bits_per_key() const {
    return keys == 0
               ? 0
               : 8 * static_cast<double>(bytes) / static_cast<double>(keys);
  }

  int level = 0;
  std::string policy;  // A spec, another policy's name, or empty for none.
  uint64_t files = 0;
  // Includes files whose filter, or a partition of it, failed to build, is
  // damaged, or uses a different key transform from the current Bloomline
  // policy.
  uint64_t files_without_filter = 0;
  uint64_t keys = 0;
  uint64_t bytes = 0;

  // The false-positive rate according to the filters' footers, averaged over
  // `keys`. Empty if the group has no filter of ours.
  std::optional<double> expected_rate;

  // Those of `files_without_filter` that a `none` in their spec, or
  // optimize_filters_for_hits, left without one.
  uint64_t files_unfiltered_on_purpose = 0;

  // The files that have a scan filter, and the size of those filters, which is
  // not counted in `bytes`. They are in memory while their file is open.
  uint64_t scan_filter_files = 0;
  uint64_t scan_filter_bytes = 0;
};

struct FilterReport {
  std::vector<FileGroup> groups;  // Ordered by level, then policy.

  // The false-positive rate of the whole-key probes that Options::statistics
  // has counted, in all column families. Empty if none was for an absent key.
  std::optional<double> observed_rate;

  // Files that were live but gone when the report came to them: deleted by a
  // compaction meanwhile, or by the primary of a secondary that lags. They are
  // in no group.
  uint64_t unread_files = 0;

  // One sentence for each thing that needs attention: unread files, missing
  // filters, and filters that the block cache cannot keep.
  std::vector<std::string> warnings;
};

// Reports on the live files of `column_family`, or of the default one if that
// is null. The database may be read-only and have any policy.
//
// This reads the filter of each file that we wrote, bypassing the
// block cache. A file that exists but cannot be read is an error.
rocksdb::Status GetFilterReport(rocksdb::DB& db,
                                rocksdb::ColumnFamilyHandle* column_family,
                                FilterReport* report);

}  // namespace bloomline

#pragma GCC visibility pop

#endif  // BLOOMLINE_ROCKSDB_REPORT_H_
