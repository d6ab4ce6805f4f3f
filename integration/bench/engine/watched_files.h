#ifndef BLOOMLINE_BENCH_ENGINE_WATCHED_FILES_H_
#define BLOOMLINE_BENCH_ENGINE_WATCHED_FILES_H_

#include <rocksdb/file_system.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <utility>

namespace bloomline::bench {

// Counts the reads of table files.
class WatchedFiles final : public rocksdb::FileSystemWrapper {
 public:
  WatchedFiles() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  const char* Name() const override { return "WatchedFiles"; }

  uint64_t reads() const { return reads_.load(); }
  uint64_t bytes() const { return bytes_.load(); }
  // A long read counts once for each 4 KiB, to the nearest.
  uint64_t blocks() const { return blocks_.load(); }

  // From now on, other threads' reads do not count.
  void WatchOnlyThisThread() { only_thread_ = std::this_thread::get_id(); }

  rocksdb::IOStatus NewRandomAccessFile(
      const std::string& path, const rocksdb::FileOptions& options,
      std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
      rocksdb::IODebugContext* debug) override {
    rocksdb::IOStatus status =
        target()->NewRandomAccessFile(path, options, file, debug);
    if (!status.ok()) return status;
    *file = std::make_unique<File>(std::move(*file), *this);
    return status;
  }

 private:
  class File final : public rocksdb::FSRandomAccessFileOwnerWrapper {
   public:
    File(std::unique_ptr<FSRandomAccessFile> file, WatchedFiles& files)
        : FSRandomAccessFileOwnerWrapper(std::move(file)), files_(files) {}

    rocksdb::IOStatus Read(uint64_t offset, size_t size,
                           const rocksdb::IOOptions& options,
                           rocksdb::Slice* result, char* scratch,
                           rocksdb::IODebugContext* debug) const override {
      files_.Count(size);
      return target()->Read(offset, size, options, result, scratch, debug);
    }

    rocksdb::IOStatus MultiRead(rocksdb::FSReadRequest* requests, size_t count,
                                const rocksdb::IOOptions& options,
                                rocksdb::IODebugContext* debug) override {
      for (size_t i = 0; i < count; ++i) files_.Count(requests[i].len);
      return target()->MultiRead(requests, count, options, debug);
    }

   private:
    WatchedFiles& files_;
  };

  void Count(size_t size) {
    constexpr size_t kBlockBytes = 4096;
    const std::thread::id only = only_thread_;
    if (only != std::thread::id() && only != std::this_thread::get_id()) return;
    ++reads_;
    bytes_ += size;
    blocks_ += std::max<size_t>((size + kBlockBytes / 2) / kBlockBytes, 1);
  }

  std::atomic<std::thread::id> only_thread_{std::thread::id()};
  std::atomic<uint64_t> blocks_{0};
  std::atomic<uint64_t> reads_{0};
  std::atomic<uint64_t> bytes_{0};
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_ENGINE_WATCHED_FILES_H_
