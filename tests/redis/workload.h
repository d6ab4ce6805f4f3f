#ifndef BLOOMLINE_TESTS_REDIS_WORKLOAD_H_
#define BLOOMLINE_TESTS_REDIS_WORKLOAD_H_

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "redis/keys.h"
#include "redis/servers.h"

namespace bloomline::redis::test {

// Two writers and two readers, each a client of its own, that never pause. The
// source of truth is a counter: it holds the keys numbered below it.
class Workload {
 public:
  Workload(const ClientOptions& options, Trust trust);
  ~Workload();

  // Until more keys have been acknowledged, or have been tried.
  void AwaitAcknowledged();
  void AwaitTried();

  // From the source, at some other size. Any thread may call this.
  Status TryRebuild(const SharedFilter& filter);

  // No reader, new client or long-idle client has called an acknowledged key
  // absent. Returns what the new one answered.
  Tally CheckNothingIsLost();

  // The same, and in time no answer is unknown, and adds succeed.
  void CheckIsUseful();

  void CheckRebuildRestores();

 private:
  void Write(const SharedFilter& filter);
  void Read(const SharedFilter& filter, unsigned seed);
  size_t CountAcknowledged();

  const ClientOptions options_;
  const Trust trust_;
  SharedFilter idle_;
  std::atomic<size_t> source_ = 0;
  std::atomic<unsigned> rebuilds_ = 0;
  std::atomic<size_t> lost_ = 0;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::vector<size_t> acknowledged_;
  std::vector<std::thread> threads_;
};

}  // namespace bloomline::redis::test

#endif  // BLOOMLINE_TESTS_REDIS_WORKLOAD_H_
