// Prints the resident memory of a process whose block cache is full, with and
// without the aligning allocator. Preload an allocator to measure under it.
//
// Usage: rocksdb_cache_memory NEW_FOLDER

#include <rocksdb/cache.h>
#include <rocksdb/db.h>
#include <rocksdb/statistics.h>
#include <rocksdb/version.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <utility>

#include "bloomline/rocksdb.h"

namespace bloomline {
namespace {

constexpr uint64_t kKeys = 4'000'000;
constexpr size_t kCacheBytes = 256 << 20;

void Require(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

std::string Key(uint64_t number) { return std::to_string(10 * kKeys + number); }

std::unique_ptr<rocksdb::DB> Open(const std::string& path,
                                  const rocksdb::LRUCacheOptions& cache) {
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = rocksdb::NewLRUCache(cache);
  Require(UseFilter("bloomline.auto:10", &table));
  rocksdb::Options options;
  options.create_if_missing = true;
  options.statistics = rocksdb::CreateDBStatistics();
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
#if ROCKSDB_MAJOR >= 11
  std::unique_ptr<rocksdb::DB> db;
#else
  rocksdb::DB* db = nullptr;
#endif
  Require(rocksdb::DB::Open(options, path, &db));
  return std::unique_ptr<rocksdb::DB>(std::exchange(db, nullptr));
}

void Load(const std::string& path) {
  const auto db = Open(path, {});
  rocksdb::WriteOptions write;
  write.disableWAL = true;
  std::mt19937_64 random(1);
  for (uint64_t i = 0; i < kKeys; ++i) {
    Require(db->Put(write, Key(i), std::string(60 + random() % 80, 'v')));
  }
  Require(db->CompactRange({}, nullptr, nullptr));
}

void Measure(const std::string& path, bool aligned) {
  rocksdb::LRUCacheOptions cache;
  cache.capacity = kCacheBytes;
  if (aligned) cache.memory_allocator = NewAlignedAllocator();
  const auto db = Open(path, cache);
  std::mt19937_64 random(2);
  std::string value;
  for (uint64_t i = 0; i < kKeys / 4; ++i) {
    Require(db->Get({}, Key(random() % kKeys), &value));
  }
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  std::cout << (aligned ? "aligned: " : "plain:   ")
            << pages * getpagesize() / 1024 << " KiB resident, "
            << db->GetOptions().statistics->getTickerCount(
                   rocksdb::BLOCK_CACHE_DATA_HIT)
            << " cache hits" << std::endl;
}

// Each step gets a fresh heap.
void InChild(const std::function<void()>& step) {
  const pid_t child = fork();
  if (child == 0) {
    step();
    _exit(0);
  }
  int status = -1;
  if (child > 0) waitpid(child, &status, 0);
  if (status != 0) throw std::runtime_error("a step failed");
}

}  // namespace
}  // namespace bloomline

int main(int argc, char** argv) try {
  if (argc != 2 || !std::filesystem::create_directory(argv[1])) {
    throw std::runtime_error("usage: rocksdb_cache_memory NEW_FOLDER");
  }
  const std::string path = argv[1];
  bloomline::InChild([&] { bloomline::Load(path); });
  for (const bool aligned : {false, true}) {
    bloomline::InChild([&] { bloomline::Measure(path, aligned); });
  }
  std::filesystem::remove_all(path);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
