#include "memory/hashed_store.h"

#include <endian.h>
#include <fmt/core.h>
#include <rocksdb/cache.h>
#include <rocksdb/sst_file_writer.h>

#include <array>

#include "engine/database.h"
#include "engine/engine.h"
#include "support/progress.h"

namespace bloomline::bench {
namespace {

constexpr size_t kValueBytes = 100;

// Where each sorted run's share of the keys ends, the oldest first.
constexpr double kRunEnds[] = {0.88, 0.97, 0.98, 0.99, 1};

// Keys look like hashes, but rise with their index. An absent key sorts next to
// a present one.
class HashedKey {
 public:
  HashedKey(uint64_t index, uint64_t keys, bool is_present) {
    Random random(index, /*stream=*/1);
    const uint64_t stride = UINT64_MAX / keys;
    words_ = {htobe64(index * stride + random.Below(stride)), random.Next(),
              random.Next(), random.Next() + (is_present ? 0 : 1)};
  }

  rocksdb::Slice slice() const {
    return {reinterpret_cast<const char*>(words_.data()), sizeof(words_)};
  }

 private:
  std::array<uint64_t, 4> words_;
};

std::vector<std::string> WriteRun(const rocksdb::Options& options,
                                  const HashedStore& store, double from,
                                  double to) {
  std::vector<std::string> paths;
  rocksdb::SstFileWriter writer({}, options);
  bool is_open = false;
  std::string value;
  for (uint64_t index = 0; index < store.shape().keys; ++index) {
    const double place = Random(index, /*stream=*/2).Fraction();
    if (place < from || place >= to) continue;
    if (!std::exchange(is_open, true)) {
      paths.push_back(fmt::format("{}/{}.new", store.path(), paths.size()));
      Require(writer.Open(paths.back()), "cannot write");
    }
    MakeValue(index, kValueBytes, &value);
    Require(
        writer.Put(HashedKey(index, store.shape().keys, true).slice(), value),
        "cannot write");
    is_open = writer.FileSize() < options.target_file_size_base;
    if (!is_open) Require(writer.Finish(), "cannot write");
  }
  if (is_open) Require(writer.Finish(), "cannot write");
  return paths;
}

}  // namespace

std::string Describe(const FilterChoice& filter, const Tuning& tuning) {
  return fmt::format("{}{}{}, high_pri_pool_ratio {}", filter.spec,
                     filter.is_partitioned ? ", partitioned" : "",
                     tuning.optimizes_for_hits ? ", for hits" : "",
                     tuning.high_pri_pool_ratio);
}

HashedStore::HashedStore(const StoreShape& shape, FilterChoice filter)
    : shape_(shape), filter_(std::move(filter)), folder_(shape.folder) {
  ShowProgress("Loading a store for " + filter_.spec);
  std::shared_ptr<FilterBudget> budget;
  rocksdb::Options options =
      OptionsFor({size_t{8} << 20}, rocksdb::Env::Default(), &budget);
  options.create_if_missing = true;
  options.disable_auto_compactions = true;
  const auto db = OpenWith(
      [&](auto* opened) { return rocksdb::DB::Open(options, path(), opened); });
  rocksdb::IngestExternalFileOptions ingestion;
  ingestion.move_files = true;
  ingestion.write_global_seqno = false;
  double from = 0;
  for (const double to : kRunEnds) {
    Require(
        db->IngestExternalFile(
            WriteRun(options, *this, std::exchange(from, to), to), ingestion),
        "cannot ingest");
  }
}

rocksdb::Options HashedStore::OptionsFor(
    const Tuning& tuning, rocksdb::Env* env,
    std::shared_ptr<FilterBudget>* budget) const {
  const Policy policy =
      MakePolicies({tuning.spec.empty() ? filter_.spec : tuning.spec},
                   Setting::kDatabase)
          .front();
  rocksdb::BlockBasedTableOptions table = TableOptionsFor(policy);
  rocksdb::LRUCacheOptions cache;
  cache.capacity = tuning.cache_bytes;
  cache.high_pri_pool_ratio = tuning.high_pri_pool_ratio;
  if (!tuning.is_on_disk) cache.num_shard_bits = 0;
  table.block_cache = rocksdb::NewLRUCache(cache);
  table.cache_index_and_filter_blocks = true;
  table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  table.partition_filters = filter_.is_partitioned;

  rocksdb::Options options;
  options.env = env;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  options.compression = rocksdb::kLZ4Compression;
  options.optimize_filters_for_hits = tuning.optimizes_for_hits;
  options.use_direct_reads = tuning.is_on_disk;
  // Ingestion fills these from the last, which leaves two runs in level 0.
  options.num_levels = 4;
  options.level_compaction_dynamic_level_bytes = true;
  options.target_file_size_base /= shape_.divisor;
  options.max_bytes_for_level_base /= shape_.divisor;
  options.write_buffer_size /= shape_.divisor;
  *budget = NewBudgetFor(policy);
  if (*budget) Require(UseBudget(*budget, &options), "cannot use the budget");
  return options;
}

OpenStore::OpenStore(const HashedStore& store, const Tuning& tuning)
    : keys_(store.shape().keys) {
  const rocksdb::Options options =
      store.OptionsFor(tuning, env_.get(), &budget_);
  db_ = OpenWith([&](auto* db) {
    return tuning.is_on_disk
               ? rocksdb::DB::Open(options, store.path(), db)
               : rocksdb::DB::OpenForReadOnly(options, store.path(), db);
  });
}

void OpenStore::Get(const GetMix& mix, Random& random) const {
  uint64_t index = 0;
  if (mix.zipf > 0) {
    index = Random(random.ZipfianRank(keys_, mix.zipf), 3).Below(keys_);
  } else if (random.Fraction() < mix.hot_gets) {
    index = keys_ / 3 + random.Below(keys_ / 20);
  } else {
    index = random.Below(keys_);
  }
  const bool is_present = random.Fraction() >= mix.absent;
  rocksdb::PinnableSlice value;
  const rocksdb::Status status =
      db_->Get({}, db_->DefaultColumnFamily(),
               HashedKey(index, keys_, is_present).slice(), &value);
  if (!status.IsNotFound()) Require(status, "cannot read");
  if (status.ok() != is_present) {
    throw WrongAnswer(is_present ? "a key was lost"
                                 : "an absent key was found");
  }
}

void OpenStore::Overwrite(Random& random) const {
  const uint64_t index = random.Below(keys_);
  std::string value;
  MakeValue(index, kValueBytes, &value);
  rocksdb::WriteOptions write;
  write.disableWAL = true;
  Require(db_->Put(write, HashedKey(index, keys_, true).slice(), value),
          "cannot write");
}

double OpenStore::FilterMebibytes() const {
  return budget_
             ? static_cast<double>(internal::MemoryOf(*budget_).used) / 0x1p20
             : 0;
}

}  // namespace bloomline::bench
