#ifndef BLOOMLINE_BENCH_ENGINE_WATCHED_FILES_H_
#define BLOOMLINE_BENCH_ENGINE_WATCHED_FILES_H_

#include <pthread.h>
#include <rocksdb/file_system.h>

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "bloomline/internal/budget_memory.h"

namespace bloomline::bench {

// Counts the reads of table files, and apart those of a budget's thread, which
// are in none of RocksDB's statistics.
class WatchedFiles final : public rocksdb::FileSystemWrapper {
 public:
  WatchedFiles() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  const char* Name() const override { return "WatchedFiles"; }

  uint64_t reads() const { return reads_.load(); }
  uint64_t bytes() const { return bytes_.load(); }

  // Both count since their last call.
  uint64_t TakeReloads() { return reloads_.exchange(0); }
  uint64_t TakeReloadedBytes() { return reloaded_bytes_.exchange(0); }

  rocksdb::IOStatus NewRandomAccessFile(
      const std::string& path, const rocksdb::FileOptions& options,
      std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
      rocksdb::IODebugContext* debug) override {
    rocksdb::IOStatus status =
        target()->NewRandomAccessFile(path, options, file, debug);
    if (!status.ok()) return status;
    char thread[16] = {};
    pthread_getname_np(pthread_self(), thread, sizeof(thread));
    const bool is_reload =
        std::string_view(thread) == internal::kBudgetThreadName;
    reloads_ += is_reload ? 1 : 0;
    *file = std::make_unique<File>(std::move(*file), *this, is_reload);
    return status;
  }

 private:
  class File final : public rocksdb::FSRandomAccessFileOwnerWrapper {
   public:
    File(std::unique_ptr<FSRandomAccessFile> file, WatchedFiles& files,
         bool is_reload)
        : FSRandomAccessFileOwnerWrapper(std::move(file)),
          files_(files),
          is_reload_(is_reload) {}

    rocksdb::IOStatus Read(uint64_t offset, size_t size,
                           const rocksdb::IOOptions& options,
                           rocksdb::Slice* result, char* scratch,
                           rocksdb::IODebugContext* debug) const override {
      ++files_.reads_;
      files_.bytes_ += size;
      if (is_reload_) files_.reloaded_bytes_ += size;
      return target()->Read(offset, size, options, result, scratch, debug);
    }

   private:
    WatchedFiles& files_;
    const bool is_reload_;
  };

  std::atomic<uint64_t> reads_{0};
  std::atomic<uint64_t> bytes_{0};
  std::atomic<uint64_t> reloads_{0};
  std::atomic<uint64_t> reloaded_bytes_{0};
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_ENGINE_WATCHED_FILES_H_
