#include "bloomline/internal/prediction.h"

#include <rocksdb/convenience.h>
#include <rocksdb/metadata.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "engine/table_options.h"
#include "inspect/key_map.h"
#include "inspect/trial_filter.h"
#include "policy/spec.h"

namespace bloomline::internal {
namespace {

// The probes that measure the false-positive rate of stock filters. They are
// divided among the files of a sorted run.
constexpr uint64_t kProbesPerRun = 1'000'000;

struct PlannedFamily {
  // The share of uniform lookups that fall in the file's range. Multiplied by
  // its false-positive rate, this gives its wasted reads per lookup.
  double ShareOf(const FileRange& file) const {
    return file.covered_keys / std::max(keys, 1.0);
  }

  rocksdb::Options options;
  // ReadFamily() clears `smallest` and `largest`, which would dangle.
  std::vector<FileRange> files;
  double keys = 0;
};

rocksdb::Status ReadFamily(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* handle,
                           PlannedFamily* family, FamilyPredictions* result) {
  family->options = db.GetOptions(handle);
  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(handle, &tree);
  rocksdb::TablePropertiesCollection tables;
  rocksdb::Status status = db.GetPropertiesOfAllTables(handle, &tables);
  if (!status.ok()) return status;

  const rocksdb::Comparator* const comparator = handle->GetComparator();
  result->knows_key_order =
      comparator == rocksdb::BytewiseComparator() ||
      comparator == rocksdb::ReverseBytewiseComparator() ||
      comparator->timestamp_size() > 0;
  std::vector<double> rates;
  for (const rocksdb::LevelMetaData& level : tree.levels) {
    const uint64_t probes =
        kProbesPerRun / (level.level == 0 ? 1 : level.files.size() + 1);
    for (const rocksdb::SstFileMetaData& meta : level.files) {
      const std::string path = meta.directory + "/" + meta.relative_filename;
      const auto found = tables.find(path);
      if (found == tables.end())
        return rocksdb::Status::IOError(path, "is gone");
      const rocksdb::TableProperties& table = *found->second;
      status = RateOfFile(family->options, path, table, probes,
                          &rates.emplace_back());
      if (!status.ok()) return status;

      FileRange& file = family->files.emplace_back();
      file.level = level.level;
      file.smallest = WithoutTimestamp(meta.smallestkey, *comparator);
      file.largest = WithoutTimestamp(meta.largestkey, *comparator);
      file.keys = static_cast<double>(FilterKeysOf(table));
      family->keys += file.keys;
      result->today.bytes += static_cast<double>(table.filter_size);
    }
  }

  std::reverse(family->files.begin(), family->files.end());
  std::reverse(rates.begin(), rates.end());
  const KeyMap map(KeyOrder(result->knows_key_order ? comparator : nullptr),
                   &family->files);
  for (size_t i = 0; i < rates.size(); ++i) {
    FileRange& file = family->files[i];
    file.smallest = file.largest = {};
    result->today.wasted_reads += family->ShareOf(file) * rates[i];
  }
  result->keys = family->keys;
  return status;
}

Prediction PredictUnder(const rocksdb::FilterPolicy* policy,
                        const PlannedFamily& family) {
  const auto* configured = BlockBasedOptionsOf(family.options);
  auto table = configured ? *configured : rocksdb::BlockBasedTableOptions();
  table.optimize_filters_for_memory =
      false;  // Sizes would depend on this process's allocator.
  table.cache_usage_options = {};
  rocksdb::FilterBuildingContext context(table);
  context.compaction_style = family.options.compaction_style;
  context.num_levels = family.options.num_levels;

  // Files of about the same size on one level share one trial filter.
  std::map<std::tuple<int, bool, long>, FilterQuality> trials;
  Prediction prediction;
  for (const FileRange& file : family.files) {
    context.level_at_creation = file.level;
    context.is_bottommost = file.level > 0 && file.is_in_last_run;
    context.reason = file.level == 0
                         ? rocksdb::TableFileCreationReason::kFlush
                         : rocksdb::TableFileCreationReason::kCompaction;
    const auto [trial, is_new] =
        trials.try_emplace({file.level, context.is_bottommost,
                            std::lround(std::log2(file.keys + 1))});
    if (is_new && policy != nullptr) {
      trial->second =
          TryPolicy(*policy, context, static_cast<uint64_t>(file.keys));
    }
    prediction.bytes += file.keys * trial->second.bytes_per_key;
    prediction.wasted_reads += family.ShareOf(file) * trial->second.rate;
  }
  return prediction;
}

// Leaves `*policy` null for "none".
rocksdb::Status LoadPolicy(
    const std::string& spec,
    std::shared_ptr<const rocksdb::FilterPolicy>* policy) {
  if (spec == "none") return rocksdb::Status::OK();
  if (Spec parsed; Spec::Parse(spec, &parsed).ok() && parsed.allowance) {
    return rocksdb::Status::InvalidArgument(
        "'" + spec +
        "' cannot be predicted from files, as a budget follows your lookups. "
        "Run the database under it, and read its report: GetBudgetReport(), "
        "or RocksDB's LOG");
  }
  rocksdb::ConfigOptions config;
  config.ignore_unsupported_options = false;
  rocksdb::Status status =
      rocksdb::FilterPolicy::CreateFromString(config, spec, policy);
  if (status.IsInvalidArgument() || *policy != nullptr) return status;
  return rocksdb::Status::InvalidArgument("'" + spec +
                                          "' names no filter policy");
}

}  // namespace

rocksdb::Status PredictFilters(
    rocksdb::DB& db, const std::vector<rocksdb::ColumnFamilyHandle*>& families,
    const std::vector<std::string>& specs,
    std::vector<FamilyPredictions>* predictions) {
  rocksdb::Status status;
  std::vector<std::shared_ptr<const rocksdb::FilterPolicy>> policies(
      specs.size());
  for (size_t i = 0; status.ok() && i < specs.size(); ++i) {
    status = LoadPolicy(specs[i], &policies[i]);
  }
  std::vector<PlannedFamily> planned(families.size());
  predictions->assign(families.size(), {});
  for (size_t i = 0; status.ok() && i < families.size(); ++i) {
    status = ReadFamily(db, families[i], &planned[i], &(*predictions)[i]);
  }
  for (size_t i = 0; status.ok() && i < specs.size(); ++i) {
    for (size_t family = 0; family < families.size(); ++family) {
      (*predictions)[family].by_spec.push_back(
          PredictUnder(policies[i].get(), planned[family]));
    }
  }
  return status;
}

}  // namespace bloomline::internal
