#include "settings.h"

#include <rocksdb/cache.h>
#include <rocksdb/comparator.h>
#include <rocksdb/convenience.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/version.h>
#include <strings.h>

#if ROCKSDB_MAJOR >= 8
#include <rocksdb/advanced_cache.h>
#endif

#include <stdexcept>
#include <thread>

#include "bloomline/rocksdb.h"
#include "support/timestamps.h"

namespace bloomline::stress {
namespace {

using rocksdb::BlockBasedTableOptions;

class CaseBlindComparator : public rocksdb::Comparator {
 public:
  const char* Name() const override { return "stress.CaseBlind"; }
  int Compare(const rocksdb::Slice& a, const rocksdb::Slice& b) const override {
    const int order =
        strncasecmp(a.data(), b.data(), std::min(a.size(), b.size()));
    return order != 0 ? order
                      : static_cast<int>(a.size()) - static_cast<int>(b.size());
  }
  void FindShortestSeparator(std::string* /*start*/,
                             const rocksdb::Slice& /*limit*/) const override {}
  void FindShortSuccessor(std::string* /*key*/) const override {}
};

// Flushes and compactions leave one key out of their filters.
void RegisterLosingTransform(const std::string& victim) {
  const auto reader = std::this_thread::get_id();
  (void)RegisterKeyTransform(
      "lose-one", [=](std::string_view key, std::string* normal) {
        normal->append(key);
        if (key == victim && std::this_thread::get_id() != reader)
          normal->push_back('!');
      });
}

std::string ChooseOurs(Random& random) {
  const auto filter = [&] {
    return std::string(random.Of({"bloom:", "compact:", "auto:"})) +
           random.Of(
               {"1", "3.5", "10", "10", "16", "64", "50%", "0.1%", "0.0001%"});
  };
  std::string spec = "bloomline." + filter();
  if (random.OneIn(5)) spec += ",L0:" + (random.OneIn(3) ? "none" : filter());
  if (random.OneIn(5)) spec += ",L1-2:" + filter();
  if (random.OneIn(5)) spec += ",last:" + (random.OneIn(3) ? "none" : filter());
  return spec;
}

std::string ChooseBudget(const Life& life, Random& random) {
  std::string spec = "bloomline.budget";
  spec += random.Of({"", "", "", ":1", ":2.5", ":5", ":10,floor:4", ":24",
                     ":1KiB", ":32KiB", ":1GiB"});
  return life.is_case_blind || random.OneIn(10)
             ? spec + ",transform:ascii-lowercase"
             : spec;
}

std::string ChoosePolicy(const Life& life, Random& random) {
  if (life.plants_lost_key) return "bloomline.auto:10,transform:lose-one";
  if (life.has_seeks) return "bloomline.budget";
  if (life.has_only_budgets || random.OneIn(3))
    return ChooseBudget(life, random);
  if (random.OneIn(20)) return "";
  if (life.is_case_blind || random.OneIn(10)) {
    return ChooseOurs(random) + ",transform:ascii-lowercase";
  }
  if (!random.OneIn(4)) return ChooseOurs(random);
  return random.Of({"bloomfilter:10", "bloomfilter:4", "ribbonfilter:10:-1",
                    "ribbonfilter:10:1"});
}

std::shared_ptr<const rocksdb::SliceTransform> ChoosePrefix(Random& random) {
  if (random.OneIn(4)) return nullptr;
  return std::shared_ptr<const rocksdb::SliceTransform>(
      random.OneIn(2) ? rocksdb::NewFixedPrefixTransform(kPrefixBytes)
                      : rocksdb::NewCappedPrefixTransform(kPrefixBytes));
}

std::shared_ptr<rocksdb::Cache> ChooseCache(size_t block_size, Random& random) {
  rocksdb::LRUCacheOptions lru;
  lru.capacity = random.Of({256 << 10, 64 << 20, 64 << 20});
  if (random.OneIn(2)) lru.memory_allocator = NewAlignedAllocator();
  if (random.OneIn(2)) return rocksdb::NewLRUCache(lru);
  rocksdb::HyperClockCacheOptions clock(lru.capacity, block_size);
  clock.memory_allocator = lru.memory_allocator;
  return clock.MakeSharedCache();
}

BlockBasedTableOptions ChooseTable(const std::string& policy, Random& random) {
  BlockBasedTableOptions table;
  (void)RegisterFilterPolicies();
  if (!policy.empty()) {
    (void)rocksdb::FilterPolicy::CreateFromString({}, policy,
                                                  &table.filter_policy);
    if (!table.filter_policy) throw std::runtime_error("no policy " + policy);
  }
  table.block_size = random.Of({256, 1024, 4096});
  table.block_cache = ChooseCache(table.block_size, random);
  table.format_version = random.Of({4, 5, 5, 5});
  table.cache_index_and_filter_blocks =
      table.block_cache->GetCapacity() > (1 << 20) && random.OneIn(2);
  table.pin_l0_filter_and_index_blocks_in_cache = random.OneIn(2);
  table.optimize_filters_for_memory = random.OneIn(2);
  table.detect_filter_construct_corruption = random.OneIn(4);
  table.whole_key_filtering = !random.OneIn(4);
  if (random.OneIn(2)) {
    table.partition_filters = true;
    table.index_type = BlockBasedTableOptions::kTwoLevelIndexSearch;
    table.metadata_block_size = random.Of({64, 512, 4096});
    // Before 9.5, RocksDB's own builders lose prefixes without this.
    if (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR < 905 &&
        policy.rfind("bloomline", 0) != 0) {
      table.whole_key_filtering = true;
    }
  }
  return table;
}

Life ChooseSeekLife(Random& random, const Demands& demands) {
  Life life{demands};
  life.has_seeks = true;
  if (random.OneIn(3)) life.style = rocksdb::kCompactionStyleUniversal;
  life.keys = random.Of<uint64_t>({300, 5000, 5000, 50'000});
  life.key_shape = static_cast<KeyShape>(
      random.Below(static_cast<int>(KeyShape::kMixed) + 1));
  life.has_merges = random.OneIn(2);
  life.has_range_deletions = random.OneIn(2);
  life.has_blobs = random.OneIn(4);
  // RocksDB 7 cannot merge into wide columns.
  life.has_wide_columns =
      random.OneIn(3) && (ROCKSDB_MAJOR >= 8 || !life.has_merges);
  return life;
}

}  // namespace

Life Life::Choose(Random& random, const Demands& demands) {
  Life life{demands};
  life.has_scans = demands.plants_lost_prefix;
  if (demands.plants_lost_key || demands.plants_lost_prefix) return life;
  if (demands.has_only_seeks ||
      (!demands.has_only_scans && !demands.has_only_budgets &&
       random.OneIn(10))) {
    return ChooseSeekLife(random, demands);
  }
  life.style = random.Of(
      {rocksdb::kCompactionStyleLevel, rocksdb::kCompactionStyleLevel,
       rocksdb::kCompactionStyleUniversal, rocksdb::kCompactionStyleFIFO});
  life.keys = random.Of<uint64_t>({300, 5000, 50'000, 500'000});
  life.has_scans =
      demands.has_only_scans || (!demands.has_only_budgets && random.OneIn(5));
  life.has_timestamps = life.has_scans && random.OneIn(3);
  life.is_case_blind = !life.has_scans && random.OneIn(6);
  return life;
}

std::string Life::Key(uint64_t number, Random& random) const {
  std::string key;
  for (uint64_t group = number / 6; key.size() < kPrefixBytes; group /= 26) {
    key.push_back(static_cast<char>('a' + group % 26));
  }
  constexpr size_t kTails[] = {0, 1, 3, 12, 20, 250};
  key.append(kTails[number % 6],
             static_cast<char>(number % 7 < 3 ? 'x' : 0x80 + number % 128));
  if (number % 101 == 0) key.resize(number % kPrefixBytes);
  if (is_case_blind && !key.empty() && random.OneIn(2)) key[0] ^= 'a' ^ 'A';
  return key;
}

Settings Settings::Choose(const Life& life, Random& random) {
  if (life.plants_lost_key) RegisterLosingTransform(life.Key(7, random));
  Settings settings;
  rocksdb::Options& reference = settings.reference;
  reference.create_if_missing = true;
  reference.compression = rocksdb::kNoCompression;
  reference.max_write_buffer_number = 4;
  reference.keep_log_file_num = 1;
  // A memtable that holds many versions of each key is slow to scan.
  const size_t largest_memtable = std::min<size_t>(life.keys * 200, 8 << 20);
  reference.write_buffer_size = largest_memtable;
  reference.level0_file_num_compaction_trigger = 2;
  static const CaseBlindComparator case_blind;
  if (life.is_case_blind) reference.comparator = &case_blind;
  if (life.has_timestamps) {
    reference.comparator = rocksdb::BytewiseComparatorWithU64Ts();
  }

  rocksdb::Options& subject = settings.subject = reference;
  subject.compaction_style = life.style;
  subject.compaction_options_fifo.max_table_files_size =
      uint64_t{1} << 40;  // Drops nothing.
  subject.compaction_options_fifo.allow_compaction = true;
  subject.ttl = 0;
  subject.num_levels = life.style == rocksdb::kCompactionStyleFIFO ? 1 : 5;
  subject.level_compaction_dynamic_level_bytes = false;
  subject.write_buffer_size =
      std::min(largest_memtable,
               random.Of<size_t>({64 << 10, 256 << 10, 1 << 20, 8 << 20}));
  subject.level0_file_num_compaction_trigger = random.Of({2, 4});
  subject.target_file_size_base = random.Of({64 << 10, 512 << 10, 16 << 20});
  subject.max_bytes_for_level_base = random.Of({256 << 10, 2 << 20});
  subject.compression =
      random.Of({rocksdb::kNoCompression, rocksdb::kLZ4Compression});
  subject.compression_opts.parallel_threads = random.Of({1, 1, 3});
  subject.allow_mmap_reads = random.OneIn(6);
  // FIFO compaction drops a file whose age it cannot see, as its table is
  // closed.
  if (random.OneIn(3) && life.style != rocksdb::kCompactionStyleFIFO) {
    subject.max_open_files = 25;
  }
  subject.optimize_filters_for_hits = random.OneIn(4);
  if (!life.is_case_blind) subject.prefix_extractor = ChoosePrefix(random);
  settings.policy = ChoosePolicy(life, random);
  subject.table_factory.reset(
      rocksdb::NewBlockBasedTableFactory(ChooseTable(settings.policy, random)));
  if (NewFilterBudget(settings.policy, &settings.budget).ok() &&
      !UseBudget(settings.budget, &subject).ok()) {
    throw std::runtime_error("cannot use " + settings.policy);
  }
  return settings;
}

std::unordered_map<std::string, std::string> Settings::Change(const Life& life,
                                                              Random& random) {
  std::string table = random.Of({"block_size=256", "block_size=4096"});
  // Earlier releases cannot change the policy of an open database.
  if (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR >= 908 && !life.has_seeks &&
      (!budget || random.OneIn(4))) {
    policy = ChoosePolicy(life, random);
    table += ";filter_policy=" + (policy.empty() ? "nullptr" : policy);
  }
  std::unordered_map<std::string, std::string> changes = {
      {"block_based_table_factory", "{" + table + "}"},
      {"compression", random.Of({"kNoCompression", "kLZ4Compression"})},
      {"compression_opts",
       random.Of({"{parallel_threads=1}", "{parallel_threads=3}"})}};
  if (!life.is_case_blind) {
    subject.prefix_extractor = ChoosePrefix(random);
    changes["prefix_extractor"] = subject.prefix_extractor
                                      ? subject.prefix_extractor->AsString()
                                      : "nullptr";
  }
  return changes;
}

}  // namespace bloomline::stress
