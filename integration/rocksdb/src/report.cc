#include <rocksdb/metadata.h>
#include <rocksdb/statistics.h>
#include <rocksdb/table_properties.h>

#include <algorithm>
#include <map>
#include <utility>

#include "bloomline/rocksdb_report.h"
#include "key_transform.h"
#include "policy.h"
#include "registration.h"
#include "spec.h"
#include "table_scan.h"

namespace bloomline {
namespace {

// Files with their properties, by path, for each level and policy.
using GroupedFiles =
    std::map<std::pair<int, std::string>, rocksdb::TablePropertiesCollection>;

rocksdb::Status GroupLiveFiles(rocksdb::DB& db,
                               rocksdb::ColumnFamilyHandle* column_family,
                               GroupedFiles* groups) {
  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(column_family, &tree);
  rocksdb::TablePropertiesCollection properties;
  rocksdb::Status status =
      db.GetPropertiesOfAllTables(column_family, &properties);
  if (!status.ok()) return status;

  for (const rocksdb::LevelMetaData& level : tree.levels) {
    for (const rocksdb::SstFileMetaData& file : level.files) {
      const auto found =
          properties.find(file.directory + "/" + file.relative_filename);
      if (found == properties.end()) continue;  // Deleted between the calls.
      (*groups)[{level.level, found->second->filter_policy_name}].insert(
          *found);
    }
  }
  return status;
}

// The transform that a policy's blocks open with. Empty for another's policy,
// or a newer release's.
std::optional<uint32_t> TransformIdOf(const std::string& policy) {
  internal::Spec spec;
  if (!internal::Spec::Parse(policy, &spec).ok()) return std::nullopt;
  return internal::TransformId(spec.transform);
}

std::optional<uint32_t> TransformIdInForce(const rocksdb::Options& options) {
  const auto* table = internal::BlockBasedOptionsOf(options);
  if (table == nullptr || !table->filter_policy) return std::nullopt;
  return TransformIdOf(table->filter_policy->Name());
}

rocksdb::Status Summarize(const rocksdb::Options& options,
                          const rocksdb::TablePropertiesCollection& files,
                          FileGroup* group) {
  const std::optional<uint32_t> transform_id = TransformIdOf(group->policy);
  const std::optional<uint32_t> in_force = TransformIdInForce(options);
  const bool is_mismatched = in_force && *in_force != transform_id.value_or(0);
  double rated_keys = 0;
  double rate_times_keys = 0;
  for (const auto& [path, table] : files) {
    bool has_filter = table->filter_size > 0 && !is_mismatched;
    if (transform_id && table->filter_size > 0) {
      internal::FooterTotals footers;
      rocksdb::Status status = internal::ScanFilterBlocks(
          options, path, in_force.value_or(*transform_id), &footers);
      if (!status.ok() && options.env->FileExists(path).IsNotFound()) continue;
      if (!status.ok()) return status;

      has_filter = footers.opened_blocks > 0 && footers.refused_blocks == 0;
      const uint64_t unfiltered_keys =
          has_filter ? 0
                     : std::max(table->num_filter_entries, footers.keys) -
                           footers.keys;
      rated_keys += static_cast<double>(footers.keys + unfiltered_keys);
      rate_times_keys +=
          footers.rate_times_keys + static_cast<double>(unfiltered_keys);
    }
    ++group->files;
    // A file of range deletions alone has nothing to filter.
    if (!has_filter && table->num_entries > table->num_range_deletions) {
      ++group->files_without_filter;
    }
    group->keys += table->num_filter_entries;
    group->bytes += table->filter_size;
  }
  if (rated_keys > 0) group->expected_rate = rate_times_keys / rated_keys;
  return rocksdb::Status::OK();
}

std::optional<double> ObservedRate(const rocksdb::Statistics& statistics) {
  const auto count = [&statistics](rocksdb::Tickers ticker) {
    return static_cast<double>(statistics.getTickerCount(ticker));
  };
  const double found = count(rocksdb::BLOOM_FILTER_FULL_TRUE_POSITIVE);
  const double passed = count(rocksdb::BLOOM_FILTER_FULL_POSITIVE);
  const double wasted = std::max(passed - found, 0.0);
  const double absent = wasted + count(rocksdb::BLOOM_FILTER_USEFUL);
  if (absent == 0) return std::nullopt;
  return wasted / absent;
}

}  // namespace

rocksdb::Status GetFilterReport(rocksdb::DB& db,
                                rocksdb::ColumnFamilyHandle* column_family,
                                FilterReport* report) {
  rocksdb::Status status = internal::CheckRocksDbVersion();
  if (!status.ok()) return status;
  if (column_family == nullptr) column_family = db.DefaultColumnFamily();
  GroupedFiles groups;
  status = GroupLiveFiles(db, column_family, &groups);
  if (!status.ok()) return status;

  const rocksdb::Options options = db.GetOptions(column_family);
  FilterReport result;
  for (const auto& [key, files] : groups) {
    FileGroup group;
    group.level = key.first;
    group.policy = key.second;
    status = Summarize(options, files, &group);
    if (!status.ok()) return status;
    if (group.files > 0) result.groups.push_back(std::move(group));
  }
  if (options.statistics) {
    result.observed_rate = ObservedRate(*options.statistics);
  }
  *report = std::move(result);
  return status;
}

}  // namespace bloomline
