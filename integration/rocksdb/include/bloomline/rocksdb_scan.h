#ifndef BLOOMLINE_ROCKSDB_SCAN_H_
#define BLOOMLINE_ROCKSDB_SCAN_H_

// Under "bloomline.budget", ordinary iterators skip files with no set-up, and
// most programs need nothing from this header. It adds filters by a rule, which
// do better on empty ranges and backward scans, and work beside any policy.
// docs/scans.md says how to choose a rule.
//
//   Status status = bloomline::UseScanFilter("lengths:8+10+17", &options);
//   ...
//   auto row = bloomline::NewPrefixIterator(db, read_options, nullptr, prefix);
//   for (row->SeekToFirst(); row->Valid(); row->Next()) ...

#include <rocksdb/db.h>

#include <memory>
#include <string>

#include "bloomline/rocksdb.h"

namespace ROCKSDB_NAMESPACE {
class Transaction;
}  // namespace ROCKSDB_NAMESPACE

#pragma GCC visibility push(default)

namespace bloomline {

// Gives each file that is written under `*options` a scan filter, in place of
// any earlier rule. bloomline/scan.h has the grammar of `rule`. Call it after
// setting the comparator. After an error, `*options` is unchanged.
//
// Returns InvalidArgument for a bad rule. Returns NotSupported unless the
// comparator is BytewiseComparator() or BytewiseComparatorWithU64Ts(), and if
// min_tombstones_for_range_conversion is set.
rocksdb::Status UseScanFilter(const std::string& rule,
                              rocksdb::ColumnFamilyOptions* options);

// An iterator over the rows from `low` up to, but not including, `high`. It
// copies its bounds, and shows no other row wherever it is moved. A null
// `column_family` is the default one. With a `transaction` of `db`, it sees
// that transaction's own writes.
//
// Bounds and a table_filter in `options` apply as well. Its prefix seek options
// do not, as they can hide rows. As with DB::NewIterator(), the result is never
// null, and an error is in its status(): NotSupported for another comparator.
std::unique_ptr<rocksdb::Iterator> NewRangeIterator(
    rocksdb::DB* db, const rocksdb::ReadOptions& options,
    rocksdb::ColumnFamilyHandle* column_family, const rocksdb::Slice& low,
    const rocksdb::Slice& high, rocksdb::Transaction* transaction = nullptr);

// The same for the rows whose keys start with `prefix`.
std::unique_ptr<rocksdb::Iterator> NewPrefixIterator(
    rocksdb::DB* db, const rocksdb::ReadOptions& options,
    rocksdb::ColumnFamilyHandle* column_family, const rocksdb::Slice& prefix,
    rocksdb::Transaction* transaction = nullptr);

}  // namespace bloomline

#pragma GCC visibility pop

#endif  // BLOOMLINE_ROCKSDB_SCAN_H_
