#ifndef BLOOMLINE_TESTS_STRESS_DATABASES_H_
#define BLOOMLINE_TESTS_STRESS_DATABASES_H_

#include <rocksdb/db.h>
#include <rocksdb/version.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace bloomline::stress {

inline void Check(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

inline std::unique_ptr<rocksdb::DB> Open(const rocksdb::Options& options,
                                         const std::string& path) {
#if ROCKSDB_MAJOR >= 11
  std::unique_ptr<rocksdb::DB> db;
#else
  rocksdb::DB* db = nullptr;
#endif
  Check(rocksdb::DB::Open(options, path, &db));
  return std::unique_ptr<rocksdb::DB>(std::exchange(db, nullptr));
}

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_DATABASES_H_
