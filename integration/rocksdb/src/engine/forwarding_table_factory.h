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

  // The one that `factory` is, or wraps and shows the options of. May be null.
  static const ForwardingTableFactory* In(const TableFactory& factory) {
    return factory.GetOptions<ForwardingTableFactory>(kOwnName);
  }

  // Whether `factory` is RocksDB's block-based one itself, and no wrapper.
  static bool IsStock(const TableFactory& factory);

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

  rocksdb::TableBuilder* NewTableBuilder(
      const rocksdb::TableBuilderOptions& options,
      rocksdb::WritableFileWriter* file) const override {
    return inner_->NewTableBuilder(options, file);
  }
#if BLOOMLINE_ROCKSDB_SINCE(9, 8)
  std::unique_ptr<TableFactory> Clone() const override {
    return Around(inner_->Clone());
  }
#endif

  const rocksdb::BlockBasedTableOptions& table_options() const {
    return *inner_->GetOptions<rocksdb::BlockBasedTableOptions>();
  }

 protected:
  const TableFactory& inner() const { return *inner_; }

  const void* GetOptionsPtr(const std::string& name) const override {
    return name == kOwnName ? this : TableFactory::GetOptionsPtr(name);
  }

  // A factory like this one, for SetOptions() to change.
  virtual std::unique_ptr<TableFactory> Around(
      std::unique_ptr<TableFactory> block_based) const {
    return block_based;
  }

  rocksdb::Status ParseOption(const rocksdb::ConfigOptions& config,
                              const rocksdb::OptionTypeInfo& type,
                              const std::string& name, const std::string& value,
                              void* address) override;
  rocksdb::Status ConfigureOptions(
      const rocksdb::ConfigOptions& config,
      const std::unordered_map<std::string, std::string>& options,
      std::unordered_map<std::string, std::string>* unused) override {
    return inner_->ConfigureFromMap(config, options, unused);
  }

 private:
  static constexpr char kOwnName[] = "bloomline.factory";

#if BLOOMLINE_ROCKSDB_SINCE(10, 7)
  // The dumper of ldb and sst_dump casts any factory of this name to RocksDB's
  // class, and uses its second field. So ours has that in the same place.
  struct StockFields {
    char table_options[sizeof(rocksdb::BlockBasedTableOptions)];
    void* shared_state;
  } stock_fields_ = {};
#endif
  std::unique_ptr<TableFactory> inner_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_TABLE_FACTORY_H_
