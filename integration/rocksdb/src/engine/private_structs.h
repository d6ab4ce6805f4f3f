#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_PRIVATE_STRUCTS_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_PRIVATE_STRUCTS_H_

// The first fields of some structs that RocksDB passes to a table factory or a
// filter policy, but does not declare in its installed headers.

#include <rocksdb/comparator.h>
#include <rocksdb/env.h>
#include <rocksdb/filter_policy.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/table_reader.h"

namespace bloomline::internal {

// Null if this process's RocksDB has the classes and structs that we declare.
// Otherwise none of them may be used, and this says what differs. The first
// call writes and opens a table of one key, in memory.
const char* PrivateClassMismatch();

// RocksDB's InternalKeyComparator.
struct InternalKeyOrder {
  const void* vtable;
  const rocksdb::Comparator* user_comparator;
};

struct ImmutableOptions {
  std::array<bool, BLOOMLINE_ROCKSDB_SINCE(9, 11) ? 16 : 8> flags;
  rocksdb::Env* env;
  std::shared_ptr<void> rate_limiter;
  std::shared_ptr<void> sst_file_manager;
  std::shared_ptr<rocksdb::Logger> info_log;
  std::array<int, BLOOMLINE_ROCKSDB_SINCE(11, 8) ? 3 : 2> numbers;
  std::shared_ptr<rocksdb::Statistics> statistics;
  bool use_fsync;
  std::vector<rocksdb::DbPath> db_paths;
};

struct TableReaderOptions {
  // RocksDB makes one for each table that it opens, so a field may be changed.
  static TableReaderOptions& Of(const rocksdb::TableReaderOptions& options) {
    return *reinterpret_cast<TableReaderOptions*>(
        const_cast<rocksdb::TableReaderOptions*>(&options));
  }

  const rocksdb::Comparator* comparator() const {
    return internal_comparator->user_comparator;
  }

  // Whether RocksDB keeps this reader's index and filter out of every cache.
  bool is_private_reader() const {
#if BLOOMLINE_ROCKSDB_SINCE(11, 5)
    return avoid_shared_metadata_cache;
#else
    return false;
#endif
  }

  // RocksDB prefetches the file's tail, which starts with its filter.
  void SkipFilterInPrefetch([[maybe_unused]] uint64_t filter_bytes) {
#if BLOOMLINE_ROCKSDB_SINCE(8, 3)
    if (tail_size > filter_bytes) tail_size -= filter_bytes;
#endif
  }

  const ImmutableOptions* ioptions;
  const Opaque* prefix_extractor;
#if BLOOMLINE_ROCKSDB_SINCE(10, 4)
  const Opaque* compression_manager;
#endif
  const rocksdb::EnvOptions* env_options;
  const InternalKeyOrder* internal_comparator;
  bool skip_filters;
  bool immortal;
  bool force_direct_prefetch;
  int level;
  rocksdb::SequenceNumber largest_seqno;
  const Opaque* block_cache_tracer;
  size_t max_file_size_for_l0_meta_pin;
  std::string cur_db_session_id;  // Empty outside a database.
  uint64_t cur_file_num;
  std::array<uint64_t, 2> unique_id;
#if BLOOMLINE_ROCKSDB_SINCE(8, 3)
  uint8_t block_protection_bytes_per_key;
  uint64_t tail_size;
#endif
#if BLOOMLINE_ROCKSDB_SINCE(11, 5)
  bool user_defined_timestamps_persisted;
  bool avoid_shared_metadata_cache;
#endif
};

// Whether a Get has yet to meet any entry of its key. False if `context` does
// not have the family's `comparator` where we expect it.
inline bool HasFoundNothing(const rocksdb::GetContext* context,
                            const rocksdb::Comparator* comparator) {
  struct GetContext {
    std::array<uint64_t, 29> statistics;
    const rocksdb::Comparator* comparator;
    std::array<const Opaque*, 3> others;
    int state;  // 0 is kNotFound.
  };
  const auto* const fields = reinterpret_cast<const GetContext*>(context);
  return fields->comparator == comparator && fields->state == 0;
}

// A policy is not told the comparator of the file that it builds a filter for.
// But the table options in its context lie in RocksDB's table builder, directly
// before a pointer to the comparator.
inline const InternalKeyOrder* FieldAfter(
    const rocksdb::BlockBasedTableOptions& builders_options) {
  return *reinterpret_cast<const InternalKeyOrder* const*>(&builders_options +
                                                           1);
}

// Null unless RocksDB's table builder has given `context` straight to `policy`.
// Only options that have passed through a table factory have a flush policy.
inline const rocksdb::Comparator* ComparatorOf(
    const rocksdb::FilterBuildingContext& context,
    const rocksdb::FilterPolicy& policy) {
  const rocksdb::BlockBasedTableOptions& table = context.table_options;
  return table.filter_policy.get() == &policy &&
                 table.flush_block_policy_factory != nullptr &&
                 PrivateClassMismatch() == nullptr
             ? FieldAfter(table)->user_comparator
             : nullptr;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_PRIVATE_STRUCTS_H_
