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

// `open` passes its argument to RocksDB, where its type varies by release.
template <typename Opener>
std::unique_ptr<rocksdb::DB> OpenWith(const Opener& open) {
#if ROCKSDB_MAJOR >= 11
  std::unique_ptr<rocksdb::DB> db;
#else
  rocksdb::DB* db = nullptr;
#endif
  Check(open(&db));
  return std::unique_ptr<rocksdb::DB>(std::exchange(db, nullptr));
}

inline std::unique_ptr<rocksdb::DB> Open(const rocksdb::Options& options,
                                         const std::string& path) {
  return OpenWith(
      [&](auto* db) { return rocksdb::DB::Open(options, path, db); });
}

inline std::unique_ptr<rocksdb::DB> OpenReadOnly(
    const rocksdb::Options& options, const std::string& path) {
  return OpenWith([&](auto* db) {
    return rocksdb::DB::OpenForReadOnly(options, path, db);
  });
}

inline std::unique_ptr<rocksdb::DB> OpenSecondary(
    const rocksdb::Options& options, const std::string& path,
    const std::string& own_path) {
  return OpenWith([&](auto* db) {
    return rocksdb::DB::OpenAsSecondary(options, path, own_path, db);
  });
}

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_DATABASES_H_
