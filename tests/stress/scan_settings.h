#ifndef BLOOMLINE_TESTS_STRESS_SCAN_SETTINGS_H_
#define BLOOMLINE_TESTS_STRESS_SCAN_SETTINGS_H_

#include <rocksdb/merge_operator.h>
#include <rocksdb/table_properties.h>

#include <memory>
#include <utility>

#include "bloomline/rocksdb_scan.h"
#include "databases.h"
#include "settings.h"
#include "support/awkward_keys.h"

namespace bloomline::stress {

// Keeps the last few operands, so that a skipped one shows in the value.
class Appender : public rocksdb::AssociativeMergeOperator {
 public:
  const char* Name() const override { return "stress.Appender"; }
  bool Merge(const rocksdb::Slice& /*key*/, const rocksdb::Slice* earlier,
             const rocksdb::Slice& operand, std::string* value,
             rocksdb::Logger* /*log*/) const override {
    *value = (earlier ? earlier->ToString() : "") + operand.ToString();
    value->erase(0, value->size() - std::min<size_t>(value->size(), 40));
    return true;
  }
};

// Hides the keys that start with one prefix from another factory's collectors.
class PrefixLoser : public rocksdb::TablePropertiesCollectorFactory {
 public:
  explicit PrefixLoser(std::shared_ptr<TablePropertiesCollectorFactory> real)
      : real_(std::move(real)) {}

  const char* Name() const override { return "stress.PrefixLoser"; }
  rocksdb::TablePropertiesCollector* CreateTablePropertiesCollector(
      Context context) override {
    auto* collector = new Collector;
    collector->real.reset(real_->CreateTablePropertiesCollector(context));
    return collector;
  }

 private:
  struct Collector : rocksdb::TablePropertiesCollector {
    const char* Name() const override { return real->Name(); }
    rocksdb::Status AddUserKey(const rocksdb::Slice& key,
                               const rocksdb::Slice& value,
                               rocksdb::EntryType type,
                               rocksdb::SequenceNumber sequence,
                               uint64_t file_size) override {
      if (key.starts_with("a/0")) return rocksdb::Status::OK();
      return real->AddUserKey(key, value, type, sequence, file_size);
    }
    rocksdb::Status Finish(rocksdb::UserCollectedProperties* all) override {
      return real->Finish(all);
    }
    rocksdb::UserCollectedProperties GetReadableProperties() const override {
      return {};
    }

    std::unique_ptr<rocksdb::TablePropertiesCollector> real;
  };

  const std::shared_ptr<TablePropertiesCollectorFactory> real_;
};

inline void AddScanRule(const Life& life, Random& random,
                        rocksdb::Options* options) {
  if (life.plants_lost_prefix) {
    Check(UseScanFilter("lengths:3", options));
    auto& factory = options->table_properties_collector_factories.back();
    factory = std::make_shared<PrefixLoser>(factory);
  } else if (!random.OneIn(8)) {
    Check(UseScanFilter(kAwkwardRules[random.Below(std::size(kAwkwardRules))],
                        options));
  }
}

inline Settings ChooseScanSettings(const Life& life, Random& random) {
  Settings settings = Settings::Choose(life, random);
  settings.subject.merge_operator = settings.reference.merge_operator =
      std::make_shared<Appender>();
  AddScanRule(life, random, &settings.subject);
  return settings;
}

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_SCAN_SETTINGS_H_
