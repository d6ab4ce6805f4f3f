// The policy and the block cache.

#include <rocksdb/cache.h>
#include <rocksdb/statistics.h>

#include <atomic>
#include <cstring>
#include <thread>
#include <utility>

#include "memory/size_class.h"
#include "support.h"

namespace bloomline {
namespace {

// Notes where the blocks that RocksDB hands to `inner` start.
class AlignmentWitness : public rocksdb::FilterPolicy {
 public:
  explicit AlignmentWitness(std::shared_ptr<const FilterPolicy> inner)
      : inner_(std::move(inner)) {}

  const char* Name() const override { return "AlignmentWitness"; }
  const char* CompatibilityName() const override {
    return inner_->CompatibilityName();
  }
  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext& context) const override {
    return inner_->GetBuilderWithContext(context);
  }
  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    ++(reinterpret_cast<uintptr_t>(block.data()) % 64 ? unaligned : aligned);
    return inner_->GetFilterBitsReader(block);
  }

  mutable std::atomic<int> aligned{0};
  mutable std::atomic<int> unaligned{0};

 private:
  const std::shared_ptr<const FilterPolicy> inner_;
};

TEST_CASE(
    "With the aligning allocator every filter block starts on a cache line") {
  Database db;
  db.table.cache_index_and_filter_blocks = GENERATE(false, true);
  if (GENERATE(false, true)) db.PartitionFilters(256);
  rocksdb::LRUCacheOptions cache;
  cache.capacity = 8 << 20;
  cache.memory_allocator = NewAlignedAllocator();
  db.table.block_cache = rocksdb::NewLRUCache(cache);
  REQUIRE_OK(UseFilter("bloomline.bloom:10,transform:none", &db.table));
  const auto witness =
      std::make_shared<AlignmentWitness>(db.table.filter_policy);
  db.table.filter_policy = witness;
  db.Open();
  for (int file = 0; file < 5; ++file) db.AddFile(file, 2000, 5);
  CHECK(db.CheckReads(2000) < 0.02);
  CHECK(witness->aligned >= 5);
  CHECK(witness->unaligned == 0);
}

TEST_CASE("The aligned allocator serves every size") {
  const auto allocator = NewAlignedAllocator();
  std::vector<void*> blocks;
  for (size_t size = 0; size < 200; ++size) {
    void* block = blocks.emplace_back(allocator->Allocate(size));
    std::memset(block, 0xff, size);
    CHECK(reinterpret_cast<uintptr_t>(block) % 64 == 0);
  }
  for (void* block : blocks) allocator->Deallocate(block);
}

// CTest also runs the cases with this tag under jemalloc.
TEST_CASE("The aligned allocator charges what it takes", "[allocator]") {
  const auto allocator = NewAlignedAllocator();
  for (const size_t size : {1000, 4050, 4096, 4101, 16380, 70000}) {
    CAPTURE(size);
    void* const plain = std::malloc(size);
    const size_t plain_bytes = internal::AllocatedBytes(plain);
    std::free(plain);
    void* const block = allocator->Allocate(size);
    CHECK(reinterpret_cast<uintptr_t>(block) % 64 == 0);
    CHECK(allocator->UsableSize(block, size) >= plain_bytes - 16);
    CHECK(allocator->UsableSize(block, size) <= plain_bytes + 80);
    allocator->Deallocate(block);
  }
}

TEST_CASE("optimize_filters_for_memory fills the size class", "[allocator]") {
  Filters filters(GENERATE("bloomline.bloom:10", "bloomline.compact:10",
                           "bloomline.auto:6"));
  const int keys = GENERATE(1, 3000, 9700, 23000);
  filters.table.optimize_filters_for_memory = false;
  const std::string plain = filters.Build(keys);
  filters.table.optimize_filters_for_memory = true;
  const std::string filled = filters.Build(keys);

  // glibc may hand out a free chunk that is 16 bytes longer than it must.
  const size_t room = internal::SizeClassOf(plain.size() + 5) - 5;
  CHECK(filled.size() <= room + 16);
  CHECK(filled.size() + 80 >= room);
  CHECK(filters.CountMatches(filled, PresentKey, keys) == keys);
  if (filled.size() > plain.size() * 21 / 20) {
    CHECK(filters.CountMatches(filled, AbsentKey, 30000) <
          filters.CountMatches(plain, AbsentKey, 30000));
  }
}

TEST_CASE("The report names a filter that outgrows a shard of the cache") {
  const bool partitioned = GENERATE(false, true);
  const int shard_bits = GENERATE(0, 6);
  Database db;
  db.table.block_cache = rocksdb::NewLRUCache(1 << 20, shard_bits);
  db.table.cache_index_and_filter_blocks = true;
  if (partitioned) db.PartitionFilters(1024);
  db.Open(GENERATE("bloomline.bloom:10", "bloomfilter:10"));
  db.AddFile(0, 20000);
  std::string value;
  for (int i = 0; i < 100; ++i) (void)db->Get({}, AbsentKey(i), &value);

  const bool is_read_again = db.options.statistics->getTickerCount(
                                 rocksdb::BLOCK_CACHE_FILTER_MISS) >= 100;
  REQUIRE(is_read_again == (shard_bits > 0 && !partitioned));
  const FilterReport report = db.Report();
  REQUIRE(report.warnings.size() == (is_read_again ? 1 : 0));
  if (is_read_again) {
    CHECK_THAT(report.warnings[0], HasSubstring("shard of the block cache") &&
                                       HasSubstring("partition_filters"));
  }
}

TEST_CASE("A reader outlives its policy, and serves many threads") {
  const std::string spec = GENERATE(
      "bloomline.compact:10", "bloomline.bloom:10,transform:ascii-lowercase");
  const std::string block = Filters(spec).Build(5000);
  const auto reader = Filters(spec).NewReader(block);

  std::atomic<int> matches{0};
  std::thread threads[3];
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 5000; ++i) matches += reader->MayMatch(PresentKey(i));
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(matches == 15000);
}

TEST_CASE("Cached filters still serve after the database is reopened") {
  Database db;
  db.table.cache_index_and_filter_blocks = true;
  db.table.block_cache = rocksdb::NewLRUCache(8 << 20);
  REQUIRE_OK(UseFilter("bloomline.compact:10", &db.table));
  db.Open();
  db.AddFile(0, 2000);
  CHECK(db.CheckReads(2000) < 0.02);
  db.Open("bloomline.bloom:5");
  CHECK(db.CheckReads(2000) < 0.02);
}

void ChargeConstruction(rocksdb::BlockBasedTableOptions* table) {
  table->cache_usage_options
      .options_overrides[rocksdb::CacheEntryRole::kFilterConstruction]
      .charged = rocksdb::CacheEntryRoleOptions::Decision::kEnabled;
}

TEST_CASE("Construction memory is charged to the block cache on request") {
  constexpr int kKeys = 300000;
  Filters filters(GENERATE("bloomline.bloom:10", "bloomline.compact:10"));
  const auto cache = rocksdb::NewLRUCache(64 << 20);
  filters.table.block_cache = cache;
  auto builder = filters.NewBuilder();
  AddPresentKeys(*builder, 10000);
  CHECK(cache->GetUsage() == 0);

  ChargeConstruction(&filters.table);
  builder = filters.NewBuilder();
  AddPresentKeys(*builder, kKeys);
  CHECK(cache->GetPinnedUsage() >= 8 * kKeys);
  CHECK(cache->GetPinnedUsage() <= 11 * kKeys);

  const size_t bytes = FinishBlock(*builder).size();
  CHECK(cache->GetPinnedUsage() >= bytes);
  CHECK(cache->GetPinnedUsage() <= 2 * bytes);
  builder.reset();
  CHECK(cache->GetUsage() == 0);
}

TEST_CASE("A strict cache that is too small does not stop a flush") {
  Database db;
  db.table.block_cache = rocksdb::NewLRUCache(300 << 10, /*num_shard_bits=*/0,
                                              /*strict_capacity_limit=*/true);
  ChargeConstruction(&db.table);
  db.Open("bloomline.auto:10");
  db.AddFile(0, 50000);
  CHECK(db.table.block_cache->GetPinnedUsage() < 100 << 10);
  CHECK(db.CheckReads(2000) < 0.02);
}

}  // namespace
}  // namespace bloomline
