#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_MUTEX_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_MUTEX_H_

// A mutex that Clang's -Wthread-safety can check.
//
// No mutex of ours is held while a file is read. They are taken in this order,
// and the block cache's own come after them all:
//
//   a registry's, FilterBudget's, OpenFamily's, Arbiter's, FilterPool's,
//   BlockTraffic's, PinnedBlocks'

#include <atomic>
#include <mutex>
#include <thread>

#ifdef __clang__
#define BLOOMLINE_LOCKING(attribute) __attribute__((attribute))
#else
#define BLOOMLINE_LOCKING(attribute)
#endif

#define BLOOMLINE_GUARDED_BY(mutex) BLOOMLINE_LOCKING(guarded_by(mutex))
#define BLOOMLINE_REQUIRES(mutex) BLOOMLINE_LOCKING(requires_capability(mutex))

namespace bloomline::internal {

class BLOOMLINE_LOCKING(capability("mutex")) Mutex {
 public:
  void Lock() BLOOMLINE_LOCKING(acquire_capability()) {
    if (mutex_.try_lock()) return;
    ++waiters_;
    mutex_.lock();
    --waiters_;
  }
  bool TryLock() BLOOMLINE_LOCKING(try_acquire_capability(true)) {
    return mutex_.try_lock();
  }
  void Unlock() BLOOMLINE_LOCKING(release_capability()) { mutex_.unlock(); }

  // Tells Clang so, in a lambda that runs under the lock.
  void AssertHeld() const BLOOMLINE_LOCKING(assert_capability(this)) {}

  // For a long task to call between its steps. On a busy machine a yield costs
  // a whole time slice, so there is none unless a thread is waiting.
  void LetWaitersIn() BLOOMLINE_REQUIRES(this) {
    if (waiters_.load() == 0) return;
    Unlock();
    std::this_thread::yield();
    Lock();
  }

 private:
  std::mutex mutex_;
  std::atomic<int> waiters_{0};
};

class BLOOMLINE_LOCKING(scoped_lockable) MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) BLOOMLINE_LOCKING(acquire_capability(mutex))
      : mutex_(mutex) {
    mutex.Lock();
  }
  // After TryLock() has succeeded.
  MutexLock(Mutex& mutex, std::adopt_lock_t /*tag*/) BLOOMLINE_REQUIRES(mutex)
      : mutex_(mutex) {}
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;
  ~MutexLock() BLOOMLINE_LOCKING(release_capability()) { mutex_.Unlock(); }

 private:
  Mutex& mutex_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_MUTEX_H_
