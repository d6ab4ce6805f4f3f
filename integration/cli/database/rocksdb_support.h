#ifndef BLOOMLINE_CLI_DATABASE_ROCKSDB_SUPPORT_H_
#define BLOOMLINE_CLI_DATABASE_ROCKSDB_SUPPORT_H_

#include <rocksdb/db.h>
#include <rocksdb/version.h>

#include <memory>
#include <string>
#include <utility>

#include "bloomline/rocksdb.h"
#include "output/console.h"

namespace bloomline::cli {

[[nodiscard]] inline bool Check(const rocksdb::Status& status,
                                const std::string& subject) {
  return status.ok() || Fail(subject + ": " + status.ToString());
}

// Calls `open` with the type of pointer that this release's DB::Open() takes.
template <typename Open>
rocksdb::Status OpenDatabase(const Open& open,
                             std::unique_ptr<rocksdb::DB>* db) {
#if ROCKSDB_MAJOR >= 11
  return open(db);
#else
  rocksdb::DB* opened = nullptr;
  rocksdb::Status status = open(&opened);
  db->reset(opened);
  return status;
#endif
}

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_DATABASE_ROCKSDB_SUPPORT_H_
