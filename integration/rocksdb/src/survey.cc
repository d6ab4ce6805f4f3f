#include "survey.h"

#include <algorithm>

#include "table_properties.h"

namespace bloomline::internal {
namespace {

using LiveFiles = std::vector<const rocksdb::LiveFileMetaData*>;

Origin OriginOf(const rocksdb::TableProperties& table,
                const std::string& spec) {
  const std::string& policy = table.filter_policy_name;
  if (policy == spec && table.filter_size > 0) return Origin::kBudget;
  const bool is_bloom = policy.rfind("bloomfilter", 0) == 0 ||
                        policy.rfind("bloomline.bloom", 0) == 0;
  return is_bloom ? Origin::kEarlierBloom : Origin::kEarlierOther;
}

// Whether `comparator` is safe to call on this file's keys and prefixes. It may
// not be if the family's comparator or prefix extractor was set after
// UseBudget().
bool CanCompareKeysOf(const rocksdb::TableProperties& table,
                      const rocksdb::Comparator& comparator) {
  const std::string& prefixes = table.prefix_extractor_name;
  return table.comparator_name == comparator.Name() &&
         (prefixes.empty() || prefixes == "nullptr" ||
          ComparesAnyBytes(table.comparator_name));
}

void GuessUnreadKeys(const LiveFiles& live, std::vector<SurveyedFile>* files) {
  double keys = 0;
  double bytes = 1;
  for (size_t i = 0; i < live.size(); ++i) {
    if ((*files)[i].file.origin == Origin::kUnread) continue;
    keys += static_cast<double>((*files)[i].file.keys);
    bytes += static_cast<double>(live[i]->size);
  }
  for (size_t i = 0; i < live.size(); ++i) {
    TableFile& file = (*files)[i].file;
    if (file.origin != Origin::kUnread) continue;
    file.keys = static_cast<uint64_t>(static_cast<double>(live[i]->size) *
                                      keys / bytes);
  }
}

}  // namespace

std::vector<SurveyedFile> SurveyFiles(LiveFiles live, const FamilyModel& known,
                                      const std::string& spec,
                                      rocksdb::Env* env, Watch* watch,
                                      size_t* reads_left) {
  // RocksDB lists level 0 first, and the newest file first within it.
  std::reverse(live.begin(), live.end());

  const PropertiesReader reader(env, watch->comparator);
  std::vector<SurveyedFile> files(live.size());
  // Read the upper levels first, in case `*reads_left` runs out. Their files
  // are rewritten soonest, and the budget should know what a compaction
  // replaces.
  for (size_t i = live.size(); i-- > 0;) {
    const rocksdb::LiveFileMetaData& meta = *live[i];
    TableFile& file = files[i].file;
    if (const TableFile* before = known.Find(meta.file_number)) file = *before;
    file.number = meta.file_number;
    file.level = static_cast<int16_t>(meta.level);
    files[i].smallest = WithoutTimestamp(meta.smallestkey, *watch->comparator);
    files[i].largest = WithoutTimestamp(meta.largestkey, *watch->comparator);
    files[i].is_being_compacted = meta.being_compacted;
    if (file.origin != Origin::kUnread || *reads_left == 0) continue;

    --*reads_left;
    const auto table =
        reader.Read(meta.directory + "/" + meta.relative_filename);
    if (table == nullptr) continue;
    file.origin = OriginOf(*table, spec);
    file.filter_bytes = table->filter_size;
    file.keys = FilterKeysOf(*table);
    if (!CanCompareKeysOf(*table, *watch->comparator))
      watch->is_ordered = false;
  }
  GuessUnreadKeys(live, &files);
  return files;
}

}  // namespace bloomline::internal
