#ifndef BLOOMLINE_TESTS_ROCKSDB_WATCHED_DISK_H_
#define BLOOMLINE_TESTS_ROCKSDB_WATCHED_DISK_H_

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "bloomline/rocksdb.h"

namespace bloomline {

// The real file system, with counts of what is done to SST files. It must
// outlive the databases that use its env().
class WatchedDisk {
 public:
  rocksdb::Env* env() const { return env_.get(); }
  void DeleteEnv() { env_.reset(); }
  void ResetCounts() { opens = reads = bytes = 0; }

  std::atomic<int64_t> opens{0};
  std::atomic<int64_t> reads{0};
  std::atomic<int64_t> bytes{0};

  // These run first, on the thread that opens or reads. Set them before a
  // database uses the disk.
  std::function<void()> before_open = [] {};
  std::function<void(size_t bytes)> before_read = [](size_t /*bytes*/) {};

 private:
  class File final : public rocksdb::FSRandomAccessFile {
   public:
    File(std::unique_ptr<rocksdb::FSRandomAccessFile> file, WatchedDisk& disk)
        : file_(std::move(file)), disk_(disk) {}

    // The base class's MultiRead() calls this for each of its requests.
    rocksdb::IOStatus Read(uint64_t offset, size_t size,
                           const rocksdb::IOOptions& options,
                           rocksdb::Slice* result, char* scratch,
                           rocksdb::IODebugContext* debug) const override {
      disk_.before_read(size);
      ++disk_.reads;
      disk_.bytes += static_cast<int64_t>(size);
      return file_->Read(offset, size, options, result, scratch, debug);
    }

    // Where a file system cannot read ahead, RocksDB reads a file's whole tail
    // instead. Always accepting keeps the counts the same on every machine.
    rocksdb::IOStatus Prefetch(uint64_t /*offset*/, size_t /*size*/,
                               const rocksdb::IOOptions& /*options*/,
                               rocksdb::IODebugContext* /*debug*/) override {
      return rocksdb::IOStatus::OK();
    }

   private:
    const std::unique_ptr<rocksdb::FSRandomAccessFile> file_;
    WatchedDisk& disk_;
  };

  class Files final : public rocksdb::FileSystemWrapper {
   public:
    explicit Files(WatchedDisk& disk)
        : FileSystemWrapper(rocksdb::FileSystem::Default()), disk_(disk) {}

    const char* Name() const override { return "WatchedDisk"; }

    rocksdb::IOStatus NewRandomAccessFile(
        const std::string& path, const rocksdb::FileOptions& options,
        std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
        rocksdb::IODebugContext* debug) override {
      disk_.before_open();
      ++disk_.opens;
      rocksdb::IOStatus status =
          target()->NewRandomAccessFile(path, options, file, debug);
      if (status.ok()) *file = std::make_unique<File>(std::move(*file), disk_);
      return status;
    }

   private:
    WatchedDisk& disk_;
  };

  std::unique_ptr<rocksdb::Env> env_ =
      rocksdb::NewCompositeEnv(std::make_shared<Files>(*this));
};

}  // namespace bloomline

#endif  // BLOOMLINE_TESTS_ROCKSDB_WATCHED_DISK_H_
