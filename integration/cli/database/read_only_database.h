#ifndef BLOOMLINE_CLI_DATABASE_READ_ONLY_DATABASE_H_
#define BLOOMLINE_CLI_DATABASE_READ_ONLY_DATABASE_H_

#include <rocksdb/comparator.h>

#include <memory>
#include <string>
#include <vector>

#include "database/rocksdb_support.h"

namespace bloomline::cli {

// Any application's RocksDB folder, opened for its metadata and left unchanged.
class ReadOnlyDatabase {
 public:
  explicit ReadOnlyDatabase(std::string path) : path_(std::move(path)) {}
  ~ReadOnlyDatabase();

  [[nodiscard]] bool Open();

  // Says why `status` failed, if it did. RocksDB calls a format that is newer
  // than itself corrupt, so this names both releases instead.
  [[nodiscard]] bool Check(const rocksdb::Status& status) const;

  rocksdb::DB& db() const { return *db_; }
  const auto& families() const { return families_; }

 private:
  rocksdb::Status LoadOptions(
      rocksdb::DBOptions* options,
      std::vector<rocksdb::ColumnFamilyDescriptor>* families);

  const std::string path_;
  std::vector<std::shared_ptr<const rocksdb::Comparator>> comparators_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_DATABASE_READ_ONLY_DATABASE_H_
