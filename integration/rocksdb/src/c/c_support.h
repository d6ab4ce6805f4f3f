#ifndef BLOOMLINE_ROCKSDB_SRC_C_C_SUPPORT_H_
#define BLOOMLINE_ROCKSDB_SRC_C_C_SUPPORT_H_

// What the C calls share: RocksDB's handles, and errors.

#include <rocksdb/db.h>

#include <cstdio>
#include <new>
#include <string>
#include <vector>

#include "bloomline/rocksdb_scan.h"
#include "bloomline_rocksdb.h"
#include "engine/release.h"

namespace bloomline::internal {

// rocksdb/c.h offers no way back to the C++ objects. Each of its handles is a
// struct whose first member is the object, or a pointer to it.

inline rocksdb::Options& Unwrap(rocksdb_options_t* options) {
  return *reinterpret_cast<rocksdb::Options*>(options);
}
inline const rocksdb::Options& Unwrap(const rocksdb_options_t* options) {
  return *reinterpret_cast<const rocksdb::Options*>(options);
}
inline rocksdb::DB& Unwrap(rocksdb_t* db) {
  return **reinterpret_cast<rocksdb::DB**>(db);
}
inline rocksdb::ColumnFamilyHandle* Unwrap(
    rocksdb_t* db, rocksdb_column_family_handle_t* family) {
  return family ? *reinterpret_cast<rocksdb::ColumnFamilyHandle**>(family)
                : Unwrap(db).DefaultColumnFamily();
}
inline const rocksdb::ReadOptions& Unwrap(
    const rocksdb_readoptions_t* options) {
  return *reinterpret_cast<const rocksdb::ReadOptions*>(options);
}
inline rocksdb::Transaction* Unwrap(rocksdb_transaction_t* transaction) {
  return transaction ? *reinterpret_cast<rocksdb::Transaction**>(transaction)
                     : nullptr;
}

inline int32_t Report(const char** message, int32_t code, const char* cause) {
  thread_local char kept[1024];
  std::snprintf(kept, sizeof(kept), "%s", cause);
  if (message != nullptr) *message = kept;
  return code;
}

// Gives `code` unless `status` is OK.
inline int32_t Report(const char** message, int32_t code,
                      const rocksdb::Status& status) {
  if (status.ok()) return Report(message, BLOOMLINE_OK, "ok");
  const char* const cause = status.getState();
  return Report(message, code, cause ? cause : status.ToString().c_str());
}

// Runs `call` and reports any error status as `code`. Exceptions become error
// codes too. `call` is not run if the process has the wrong RocksDB release.
template <typename Call>
int32_t Guard(const char** message, int32_t code, const Call& call) noexcept
    try {
  const rocksdb::Status version = CheckRocksDbVersion();
  return version.ok()
             ? Report(message, code, call())
             : Report(message, BLOOMLINE_ROCKSDB_VERSION_MISMATCH, version);
} catch (const std::bad_alloc&) {
  return Report(message, BLOOMLINE_OUT_OF_MEMORY, "out of memory");
} catch (...) {
  return Report(message, BLOOMLINE_ROCKSDB_ENGINE_ERROR, "RocksDB threw");
}

inline int32_t Refuse(const char** message, const char* cause) {
  return Report(message, BLOOMLINE_INVALID_ARGUMENT, cause);
}

// The result lasts until this thread's next call.
inline const char* AsLines(const std::vector<std::string>& warnings) {
  thread_local std::string lines;
  lines.clear();
  for (const std::string& warning : warnings) lines += warning + "\n";
  return lines.c_str();
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_C_C_SUPPORT_H_
