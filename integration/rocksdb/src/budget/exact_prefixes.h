#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_EXACT_PREFIXES_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_EXACT_PREFIXES_H_

// A prefix extractor can ask, by its name, that a budget filter only the seeks
// whose target is a prefix and no more. Any other seek sees every file.
//
// That is for Flink. To go on with a long map, it seeks the last key that it
// has read, and calls Next() without asking Valid(). If the map has been
// cleared meanwhile and filters have hidden all later rows, that call crashes.

#include <rocksdb/slice_transform.h>

namespace bloomline::internal {

inline constexpr char kExactPrefixesName[] = "bloomline.exact-prefixes:";

inline bool FiltersOnlyExactPrefixes(const rocksdb::SliceTransform& prefixes) {
  return rocksdb::Slice(prefixes.Name()).starts_with(kExactPrefixesName);
}

inline bool IsExactPrefix(const rocksdb::SliceTransform& prefixes,
                          const rocksdb::Slice& key) {
  return prefixes.InDomain(key) && prefixes.Transform(key).size() == key.size();
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_EXACT_PREFIXES_H_
