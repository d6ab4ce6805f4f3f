#ifndef BLOOMLINE_BENCH_SLOW_READS_H_
#define BLOOMLINE_BENCH_SLOW_READS_H_

#include <rocksdb/file_system.h>

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "stopwatch.h"

namespace bloomline::bench {

// Adds a fixed delay to each read of a table file, as a stand-in for a disk.
class SlowReads final : public rocksdb::FileSystemWrapper {
 public:
  SlowReads() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  const char* Name() const override { return "SlowReads"; }

  void SetDelay(double microseconds) { nanoseconds_ = 1e3 * microseconds; }

  rocksdb::IOStatus NewRandomAccessFile(
      const std::string& path, const rocksdb::FileOptions& options,
      std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
      rocksdb::IODebugContext* debug) override {
    rocksdb::IOStatus status =
        target()->NewRandomAccessFile(path, options, file, debug);
    if (status.ok())
      *file = std::make_unique<File>(std::move(*file), nanoseconds_);
    return status;
  }

 private:
  class File final : public rocksdb::FSRandomAccessFileOwnerWrapper {
   public:
    File(std::unique_ptr<FSRandomAccessFile> file,
         const std::atomic<double>& nanoseconds)
        : FSRandomAccessFileOwnerWrapper(std::move(file)),
          nanoseconds_(nanoseconds) {}

    rocksdb::IOStatus Read(uint64_t offset, size_t size,
                           const rocksdb::IOOptions& options,
                           rocksdb::Slice* result, char* scratch,
                           rocksdb::IODebugContext* debug) const override {
      // It spins, as a sleep would add the scheduler's own delay.
      for (const Stopwatch stopwatch; stopwatch.nanoseconds() < nanoseconds_;) {
      }
      return target()->Read(offset, size, options, result, scratch, debug);
    }

   private:
    const std::atomic<double>& nanoseconds_;
  };

  std::atomic<double> nanoseconds_{0};
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SLOW_READS_H_
