#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_FAIR_MUTEX_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_FAIR_MUTEX_H_

#include <atomic>
#include <mutex>
#include <thread>

namespace bloomline::internal {

// A mutex that a long task can hand over between its steps.
class FairMutex {
 public:
  void lock() {
    if (mutex_.try_lock()) return;
    ++waiters_;
    mutex_.lock();
    --waiters_;
  }
  void unlock() { mutex_.unlock(); }

  // Needs the mutex, and has it again afterwards. On a busy machine a yield
  // costs a whole time slice, so there is none unless a thread is waiting.
  void LetWaitersIn() {
    if (waiters_.load() == 0) return;
    unlock();
    std::this_thread::yield();
    lock();
  }

 private:
  std::mutex mutex_;
  std::atomic<int> waiters_{0};
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_FAIR_MUTEX_H_
