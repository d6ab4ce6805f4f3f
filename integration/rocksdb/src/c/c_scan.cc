#include <memory>

#include "bloomline/rocksdb_scan.h"
#include "bloomline_rocksdb.h"
#include "c/c_support.h"

namespace bloomline::internal {
namespace {

// RocksDB's own rocksdb_iterator_t, which rocksdb_iter_destroy() deletes.
struct IteratorHandle {
  rocksdb::Iterator* rows;
};

// `open` takes the C++ objects behind the first four arguments.
template <typename Open>
int32_t CreateIterator(rocksdb_t* db, const rocksdb_readoptions_t* options,
                       rocksdb_column_family_handle_t* family,
                       rocksdb_transaction_t* transaction, bool has_bounds,
                       rocksdb_iterator_t** iterator, const char** message,
                       const Open& open) {
  if (iterator == nullptr) return Refuse(message, "iterator is NULL");
  *iterator = nullptr;
  if (db == nullptr) return Refuse(message, "db is NULL");
  if (options == nullptr) return Refuse(message, "options is NULL");
  if (!has_bounds) return Refuse(message, "a prefix or bound is NULL");
  return Guard(message, BLOOMLINE_INVALID_ARGUMENT, [&] {
    std::unique_ptr<rocksdb::Iterator> rows = open(
        &Unwrap(db), Unwrap(options), Unwrap(db, family), Unwrap(transaction));
    rocksdb::Status status = rows->status();
    if (status.ok()) {
      auto* const handle = new IteratorHandle;
      handle->rows = rows.release();
      *iterator = reinterpret_cast<rocksdb_iterator_t*>(handle);
    }
    return status;
  });
}

}  // namespace
}  // namespace bloomline::internal

int32_t bloomline_rocksdb_use_scan_filter(rocksdb_options_t* options,
                                          const char* rule,
                                          const char** message) {
  namespace internal = bloomline::internal;
  if (options == nullptr) return internal::Refuse(message, "options is NULL");
  if (rule == nullptr) return internal::Refuse(message, "rule is NULL");
  return internal::Guard(message, BLOOMLINE_INVALID_ARGUMENT, [&] {
    return bloomline::UseScanFilter(rule, &internal::Unwrap(options));
  });
}

int32_t bloomline_rocksdb_create_range_iterator(
    rocksdb_t* db, const rocksdb_readoptions_t* options,
    rocksdb_column_family_handle_t* column_family, const char* low,
    size_t low_size, const char* high, size_t high_size,
    rocksdb_transaction_t* transaction, rocksdb_iterator_t** iterator,
    const char** message) {
  const bool has_bounds = (low || low_size == 0) && (high || high_size == 0);
  return bloomline::internal::CreateIterator(
      db, options, column_family, transaction, has_bounds, iterator, message,
      [&](auto* open_db, const auto& read, auto* family, auto* writes) {
        return bloomline::NewRangeIterator(
            open_db, read, family, {low, low_size}, {high, high_size}, writes);
      });
}

int32_t bloomline_rocksdb_create_prefix_iterator(
    rocksdb_t* db, const rocksdb_readoptions_t* options,
    rocksdb_column_family_handle_t* column_family, const char* prefix,
    size_t prefix_size, rocksdb_transaction_t* transaction,
    rocksdb_iterator_t** iterator, const char** message) {
  return bloomline::internal::CreateIterator(
      db, options, column_family, transaction, prefix || prefix_size == 0,
      iterator, message,
      [&](auto* open_db, const auto& read, auto* family, auto* writes) {
        return bloomline::NewPrefixIterator(open_db, read, family,
                                            {prefix, prefix_size}, writes);
      });
}
