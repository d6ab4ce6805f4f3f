#ifndef BLOOMLINE_INTERNAL_FILTER_BITS_H_
#define BLOOMLINE_INTERNAL_FILTER_BITS_H_

// Defines RocksDB's FilterBitsBuilder and FilterBitsReader, which its installed
// headers only name. This header is not installed. docs/rocksdb-versions.md
// says how to check it against a new release.

#include <rocksdb/filter_policy.h>
#include <rocksdb/slice.h>
#include <rocksdb/status.h>
#include <rocksdb/version.h>

#include <cstddef>
#include <memory>

#define BLOOMLINE_ROCKSDB_SINCE(major, minor) \
  (ROCKSDB_MAJOR * 1000 + ROCKSDB_MINOR >= (major)*1000 + (minor))

#define BLOOMLINE_ROCKSDB_HAS_ALT_KEYS BLOOMLINE_ROCKSDB_SINCE(9, 6)
#define BLOOMLINE_ROCKSDB_HAS_SPACE_ESTIMATES BLOOMLINE_ROCKSDB_SINCE(10, 9)

#if !BLOOMLINE_ROCKSDB_SINCE(7, 8)
#error "Bloomline needs RocksDB 7.8 or later"
#endif

#if BLOOMLINE_ROCKSDB_SINCE(11, 9) && !defined(BLOOMLINE_UNCHECKED_ROCKSDB)
#error "Bloomline is checked up to RocksDB 11.8: see docs/rocksdb-versions.md"
#endif

#if __has_include("table/block_based/filter_policy_internal.h")

// RocksDB's source tree is on the include path, so the compiler checks us
// against the real classes.
#include "table/block_based/filter_policy_internal.h"

#else

namespace ROCKSDB_NAMESPACE {

// RocksDB calls these methods by vtable slot, so their order must match
// RocksDB's. The three inline method bodies must behave like RocksDB's own,
// because a static link keeps only one copy of each.

class __attribute__((visibility("hidden"))) FilterBitsBuilder {
 public:
  virtual ~FilterBitsBuilder() = default;
  virtual void AddKey(const Slice& key) = 0;
#if BLOOMLINE_ROCKSDB_HAS_ALT_KEYS
  virtual void AddKeyAndAlt(const Slice& key, const Slice& alt) = 0;
#endif
  virtual size_t EstimateEntriesAdded() = 0;
  virtual Slice Finish(std::unique_ptr<const char[]>* owner) = 0;
  virtual Slice Finish(std::unique_ptr<const char[]>* owner,
                       Status* /*status*/) {
    return Finish(owner);
  }
  virtual Status MaybePostVerify(const Slice& /*block*/) { return {}; }
  virtual size_t ApproximateNumEntries(size_t bytes) = 0;
#if BLOOMLINE_ROCKSDB_HAS_SPACE_ESTIMATES
  virtual size_t CalculateSpace(size_t entries) = 0;
  virtual double EstimatedFpRate(size_t entries, size_t bytes) = 0;
#endif
};

class __attribute__((visibility("hidden"))) FilterBitsReader {
 public:
  virtual ~FilterBitsReader() = default;
  virtual bool MayMatch(const Slice& key) = 0;
  virtual void MayMatch(int count, Slice** keys, bool* answers) {
    for (int i = 0; i < count; ++i) answers[i] = MayMatch(*keys[i]);
  }
};

}  // namespace ROCKSDB_NAMESPACE

#endif

#endif  // BLOOMLINE_INTERNAL_FILTER_BITS_H_
