#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_TABLE_FACTORY_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_TABLE_FACTORY_H_

#include <rocksdb/table.h>

#include <memory>
#include <string>
#include <unordered_map>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// To RocksDB and its user this is the block-based factory that it wraps: it has
// the same name and options, and writes the same OPTIONS file. So a subclass
// can open and build tables in its own way, and leave no trace of that in the
// database.
class ForwardingTableFactory : public rocksdb::TableFactory {
 public:
  explicit ForwardingTableFactory(std::unique_ptr<TableFactory> block_based);

  const char* Name() const override { return inner_->Name(); }
  const Customizable* Inner() const override { return inner_.get(); }
  bool IsDeleteRangeSupported() const override {
    return inner_->IsDeleteRangeSupported();
  }
  std::string GetPrintableOptions() const override {
    return inner_->GetPrintableOptions();
  }
  bool AreEquivalent(const rocksdb::ConfigOptions& config,
                     const Configurable* other,
                     std::string* mismatch) const override;
  rocksdb::Status PrepareOptions(
      const rocksdb::ConfigOptions& config) override {
    return inner_->PrepareOptions(config);
  }
  rocksdb::Status ValidateOptions(
      const rocksdb::DBOptions& database,
      const rocksdb::ColumnFamilyOptions& family) const override {
    return inner_->ValidateOptions(database, family);
  }

  const rocksdb::BlockBasedTableOptions& table_options() const {
    return *inner_->GetOptions<rocksdb::BlockBasedTableOptions>();
  }

 protected:
  const TableFactory& inner() const { return *inner_; }

  rocksdb::Status ConfigureOptions(
      const rocksdb::ConfigOptions& config,
      const std::unordered_map<std::string, std::string>& options,
      std::unordered_map<std::string, std::string>* unused) override {
    return inner_->ConfigureFromMap(config, options, unused);
  }

 private:
  std::unique_ptr<TableFactory> inner_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_TABLE_FACTORY_H_
