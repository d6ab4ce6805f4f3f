#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_

#include <rocksdb/listener.h>
#include <rocksdb/options.h>

#include <string>
#include <unordered_map>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// A budget filters and resizes without this listener. It brings the budget back
// when an OPTIONS file is loaded, follows SetDBOptions(), and says in the log
// when a roll-back is complete. It has no state, and serves any budget.
class BudgetListener : public rocksdb::EventListener {
 public:
  static bool IsIn(const rocksdb::DBOptions& options);

  // The OPTIONS file holds this name. Stock RocksDB skips it.
  const char* Name() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline"; }

  void OnFlushCompleted(rocksdb::DB* db,
                        const rocksdb::FlushJobInfo& flush) override;
  void OnCompactionCompleted(rocksdb::DB* db,
                             const rocksdb::CompactionJobInfo& job) override;

 private:
  // RocksDB calls this when it has loaded the listener by name.
  rocksdb::Status ConfigureOptions(
      const rocksdb::ConfigOptions& config,
      const std::unordered_map<std::string, std::string>& options,
      std::unordered_map<std::string, std::string>* unused) override;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_LISTENER_H_
