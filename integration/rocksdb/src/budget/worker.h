#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_WORKER_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_WORKER_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

namespace bloomline::internal {

class OpenTable;

// A budget's thread. It rebalances the filters and reads them from their files,
// so that no lookup has to.
class Worker {
 public:
  struct Tasks {
    std::function<void()> rebalance;
    std::function<void()> tend;  // After each rebalance, and each idle second.
    std::function<void(OpenTable&)> load;
  };

  // Throws std::system_error if there can be no thread.
  explicit Worker(Tasks tasks);
  ~Worker();

  // Takes no lock.
  void RequestRebalance() noexcept;

  // Urgent tables go first. Throws std::bad_alloc.
  void RequestLoad(OpenTable& table, bool is_urgent);

  // Afterwards the thread no longer touches `table`.
  void Forget(OpenTable& table);

  // Waits for as many loads as have been requested so far.
  void AwaitLoads();

 private:
  void Run();

  const Tasks tasks_;
  std::atomic<bool> wants_rebalance_{false};
  std::atomic<bool> is_resting_{false};

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_loaded_;
  std::set<OpenTable*> urgent_;
  std::set<OpenTable*> waiting_;
  OpenTable* loading_ = nullptr;
  uint64_t loads_ = 0;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_WORKER_H_
