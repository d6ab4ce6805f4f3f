#ifndef BLOOMLINE_CLI_DATABASE_DATABASE_H_
#define BLOOMLINE_CLI_DATABASE_DATABASE_H_

// All that the command needs RocksDB for. A build without it gets
// without_rocksdb.cc, where these calls fail and say so.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "keys/key_input.h"
#include "output/report.h"

namespace bloomline::cli {

// Reports the filters of each level of a RocksDB folder, which is only read.
[[nodiscard]] bool DescribeDatabase(const std::string& path, Report* report);

// Predicts the filters of a RocksDB folder under each of `specs`, likewise.
[[nodiscard]] bool PlanDatabase(const std::string& path,
                                const std::vector<std::string>& specs,
                                Report* report);

// An exact set of keys on the disk, which lasts as long as this object.
class ExactStore {
 public:
  // Works in a folder of its own within `temp_dir`. Returns null on failure.
  static std::unique_ptr<ExactStore> Create(const std::string& temp_dir);

  virtual ~ExactStore() = default;

  // Adds the keys in order. `*is_new` comes in true for keys that are certainly
  // new, which saves their lookups, and goes out exact.
  [[nodiscard]] virtual bool Add(const std::vector<std::string_view>& keys,
                                 Answers* is_new) = 0;
};

}  // namespace bloomline::cli

#endif  // BLOOMLINE_CLI_DATABASE_DATABASE_H_
