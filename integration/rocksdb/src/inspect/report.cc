#include <rocksdb/metadata.h>
#include <rocksdb/statistics.h>
#include <rocksdb/table_properties.h>

#include <algorithm>
#include <map>
#include <utility>

#include "bloomline/internal/scan_properties.h"
#include "bloomline/rocksdb_report.h"
#include "budget/table_factory.h"
#include "engine/cache_shards.h"
#include "engine/release.h"
#include "engine/table_options.h"
#include "inspect/filter_footers.h"
#include "policy/key_transform.h"
#include "policy/spec.h"

namespace bloomline {
namespace {

// Files with their properties, by path, for each level and policy.
using GroupedFiles =
    std::map<std::pair<int, std::string>, rocksdb::TablePropertiesCollection>;

rocksdb::Status GroupLiveFiles(rocksdb::DB& db,
                               rocksdb::ColumnFamilyHandle* column_family,
                               GroupedFiles* groups, uint64_t* unread_files) {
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
      if (found == properties.end()) {
        ++*unread_files;  // A compaction deleted it between the two calls.
      } else {
        (*groups)[{level.level, found->second->filter_policy_name}].insert(
            *found);
      }
    }
  }
  return status;
}

std::optional<uint32_t> TransformIdInForce(const rocksdb::Options& options) {
  const auto* table = internal::BlockBasedOptionsOf(options);
  const internal::Policy* const policy = internal::Policy::Of(table);
  if (policy == nullptr) return std::nullopt;
  return policy->transform_id();
}

rocksdb::Status Summarize(const rocksdb::Options& options,
                          const rocksdb::TablePropertiesCollection& files,
                          FileGroup* group, uint64_t* unread_files) {
  const std::optional<internal::Spec> spec =
      internal::Spec::OfFiltersBy(group->policy);
  const uint32_t transform_id =
      spec ? internal::TransformId(spec->transform) : 0;
  const uint32_t in_force = TransformIdInForce(options).value_or(transform_id);
  const bool may_leave_out =
      (spec && spec->LeavesOutFilters()) ||
      (options.optimize_filters_for_hits && !group->policy.empty());
  double rated_keys = 0;
  double rate_times_keys = 0;
  for (const auto& [path, table] : files) {
    bool has_filter = table->filter_size > 0 && in_force == transform_id;
    if (spec && table->filter_size > 0) {
      internal::FooterTotals footers;
      rocksdb::Status status =
          internal::ReadFilterFooters(options, path, in_force, &footers);
      if (!status.ok()) {
        if (!options.env->FileExists(path).IsNotFound()) return status;
        ++*unread_files;
        continue;
      }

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
      if (may_leave_out && table->filter_size == 0) {
        ++group->files_unfiltered_on_purpose;
      }
    }
    group->keys += table->num_filter_entries;
    group->bytes += table->filter_size;
    const size_t scan_filter_bytes = internal::ScanFilterOf(*table).size();
    group->scan_filter_files += scan_filter_bytes > 0 ? 1 : 0;
    group->scan_filter_bytes += scan_filter_bytes;
  }
  if (rated_keys > 0) group->expected_rate = rate_times_keys / rated_keys;
  return rocksdb::Status::OK();
}

void WarnAbout(const FileGroup& group, const std::string& family,
               const rocksdb::Options& options,
               const rocksdb::TablePropertiesCollection& files,
               std::vector<std::string>* warnings) {
  const std::string place =
      "level " + std::to_string(group.level) + " of " + family;
  const uint64_t missing =
      group.files_without_filter - group.files_unfiltered_on_purpose;
  if (missing > 0) {
    warnings->push_back(place + " has files without a filter (" +
                        std::to_string(missing) +
                        "): lookups in their range waste block reads");
  }

  const std::optional<internal::Spec> spec =
      internal::Spec::OfFiltersBy(group.policy);
  const auto flat = std::count_if(
      files.begin(), files.end(),
      [](const auto& file) { return internal::IsTooThinToGrow(*file.second); });
  if (spec && spec->allowance && flat > 0) {
    warnings->push_back(place + " has filters that a budget cannot grow (" +
                        std::to_string(flat) +
                        "): it was only half in force when they were written, "
                        "and RocksDB's LOG of that time says why");
  }

  const auto* table = internal::BlockBasedOptionsOf(options);
  if (table == nullptr) return;
  // A budget keeps its filters outside the cache's shards.
  if (internal::SettingsIn(options) && spec) return;
  const auto too_large =
      std::count_if(files.begin(), files.end(), [&](const auto& file) {
        return internal::OutgrowsCacheShard(*table, *file.second, group.level);
      });
  if (too_large > 0) {
    warnings->push_back(
        place + " has filters larger than a shard of the block cache (" +
        std::to_string(too_large) +
        "), which are read again for every lookup: set partition_filters, or "
        "lower the cache's num_shard_bits");
  }
}

void WarnIfNotInForce(const std::string& family,
                      const rocksdb::Options& options,
                      std::vector<std::string>* warnings) {
  const internal::Policy* const policy =
      internal::Policy::Of(internal::BlockBasedOptionsOf(options));
  if (policy == nullptr) return;
  if (!policy->IsSafeUnder(*options.comparator)) {
    warnings->push_back(
        family + " gets no filters: " +
        policy->NeedOfTransform(*options.comparator).getState());
  } else if (!policy->trusts_filters() && !internal::SettingsIn(options)) {
    warnings->push_back("in " + family + ", " + internal::kUncheckedComparator);
  }
  if (const char* const cause = internal::WhyHalfInForce(options, &options)) {
    warnings->push_back("the budget of " + family +
                        " is only half in force: " + cause);
  }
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
  FilterReport result;
  GroupedFiles groups;
  status = GroupLiveFiles(db, column_family, &groups, &result.unread_files);
  if (!status.ok()) return status;

  const rocksdb::Options options = db.GetOptions(column_family);
  for (const auto& [key, files] : groups) {
    FileGroup group;
    group.level = key.first;
    group.policy = key.second;
    status = Summarize(options, files, &group, &result.unread_files);
    if (!status.ok()) return status;
    WarnAbout(group, column_family->GetName(), options, files,
              &result.warnings);
    if (group.files > 0) result.groups.push_back(std::move(group));
  }
  WarnIfNotInForce(column_family->GetName(), options, &result.warnings);
  if (result.unread_files > 0) {
    result.warnings.push_back(
        column_family->GetName() +
        " has live files that were deleted before they could be read (" +
        std::to_string(result.unread_files) +
        "): report again, after TryCatchUpWithPrimary() on a secondary");
  }
  if (options.statistics) {
    result.observed_rate = ObservedRate(*options.statistics);
  }
  *report = std::move(result);
  return status;
}

}  // namespace bloomline
