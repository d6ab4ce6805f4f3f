#include "scans/scan_collector.h"

#include <rocksdb/table_properties.h>

#include <algorithm>
#include <new>
#include <utility>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/scan.h"
#include "scans/scan_names.h"

namespace bloomline::internal {
namespace {

class ScanCollector final : public rocksdb::TablePropertiesCollector {
 public:
  ScanCollector(const ScanOrder& order, std::string_view rule)
      : order_(order), builder_(rule) {}

  const char* Name() const override { return "bloomline.scan"; }

  // Deletions and merges count like puts: skipping their file would bring older
  // values back. RocksDB applies a skipped file's range deletions anyway.
  rocksdb::Status AddUserKey(const rocksdb::Slice& user_key,
                             const rocksdb::Slice& /*value*/,
                             rocksdb::EntryType type,
                             rocksdb::SequenceNumber /*sequence*/,
                             uint64_t /*file_size*/) override {
    if (type != rocksdb::kEntryRangeDeletion) {
      std::string_view key = user_key.ToStringView();
      key.remove_suffix(std::min(key.size(), order_.timestamp_bytes));
      builder_.Add(key);
      last_key_size_ = key.copy(last_key_, kLastKeyBytes);
    }
    return rocksdb::Status::OK();
  }

  // After an error, RocksDB logs it and writes the file without a scan filter.
  rocksdb::Status Finish(rocksdb::UserCollectedProperties* properties) override
      try {
    // Before 8.9 RocksDB calls this twice: for the file, and for listeners.
    if (filter_.empty()) {
      const Status status = builder_.Finish(&filter_);
      if (!status.ok()) return rocksdb::Status::Aborted(status.message());
    }
    (*properties)[kLastKeyProperty].assign(last_key_, last_key_size_);
    (*properties)[std::string(order_.property)] = filter_;
    return rocksdb::Status::OK();
  } catch (const std::bad_alloc&) {
    return rocksdb::Status::MemoryLimit();
  }

  // These would be logged for every file.
  rocksdb::UserCollectedProperties GetReadableProperties() const override {
    return {};
  }

 private:
  const ScanOrder& order_;
  ScanBuilder builder_;
  std::string filter_;
  char last_key_[kLastKeyBytes] = {};
  size_t last_key_size_ = 0;
};

class ScanCollectorFactory final
    : public rocksdb::TablePropertiesCollectorFactory {
 public:
  // The name goes into OPTIONS files, where ':' and most delimiters have a
  // meaning of their own. So it holds the rule in hexadecimal.
  ScanCollectorFactory(const ScanOrder& order, std::string rule)
      : order_(order),
        rule_(std::move(rule)),
        name_(std::string(order.property) + "." +
              rocksdb::Slice(rule_).ToString(/*hex=*/true)) {}

  // Null unless `name` is the Name() of a factory.
  static ScanCollectorFactory* FromName(std::string_view name) {
    const size_t dot = name.rfind('.');
    std::string rule;
    for (const ScanOrder& order : kScanOrders) {
      if (name.substr(0, dot) == order.property &&
          rocksdb::Slice(name.substr(dot + 1)).DecodeHex(&rule) &&
          ScanBuilder(rule).status().ok()) {
        return new ScanCollectorFactory(order, std::move(rule));
      }
    }
    return nullptr;
  }

  const char* Name() const override { return name_.c_str(); }
  const char* NickName() const override { return kClassName(); }
  static const char* kClassName() { return "bloomline.scan"; }
  std::string ToString() const override { return "bloomline.scan " + rule_; }

  rocksdb::TablePropertiesCollector* CreateTablePropertiesCollector(
      Context /*context*/) override {
    return new ScanCollector(order_, rule_);
  }

 private:
  const ScanOrder& order_;
  const std::string rule_;
  const std::string name_;
};

}  // namespace

rocksdb::Status CheckScanOrder(const rocksdb::Comparator& comparator) {
  if (ScanOrderOf(comparator.Name())) return rocksdb::Status::OK();
  return rocksdb::Status::NotSupported(
      "scan filters need keys in bytewise order, and the comparator is",
      comparator.Name());
}

void AddScanCollectorFactory(rocksdb::ObjectLibrary& library) {
  library.AddFactory<rocksdb::TablePropertiesCollectorFactory>(
      rocksdb::ObjectLibrary::PatternEntry(ScanCollectorFactory::kClassName(),
                                           /*optional=*/false)
          .AddSeparator("."),
      [](const std::string& name,
         std::unique_ptr<rocksdb::TablePropertiesCollectorFactory>* factory,
         std::string* error) {
        factory->reset(ScanCollectorFactory::FromName(name));
        if (*factory == nullptr) *error = name + " holds no scan rule";
        return factory->get();
      });
}

rocksdb::Status SetScanCollector(const std::string& rule,
                                 rocksdb::ColumnFamilyOptions* options) {
  rocksdb::Status status = CheckScanOrder(*options->comparator);
  if (!status.ok()) return status;
  if (const Status parsed = ScanBuilder(rule).status(); !parsed.ok()) {
    return rocksdb::Status::InvalidArgument("'" + rule + "'", parsed.message());
  }
#if BLOOMLINE_ROCKSDB_SINCE(11, 2)
  if (options->min_tombstones_for_range_conversion > 0) {
    return rocksdb::Status::NotSupported(
        "RocksDB lets no scan skip a file while "
        "min_tombstones_for_range_conversion is set");
  }
#endif

  auto factory = std::make_shared<ScanCollectorFactory>(
      *ScanOrderOf(options->comparator->Name()), rule);
  auto& factories = options->table_properties_collector_factories;
  const auto earlier =
      std::find_if(factories.begin(), factories.end(), [](const auto& other) {
        return other && other->IsInstanceOf(ScanCollectorFactory::kClassName());
      });
  if (earlier == factories.end()) {
    factories.push_back(std::move(factory));
  } else {
    *earlier = std::move(factory);
  }
  return status;
}

}  // namespace bloomline::internal
