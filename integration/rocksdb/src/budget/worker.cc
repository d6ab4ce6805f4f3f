#include "budget/worker.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <utility>

#include "bloomline/internal/budget_memory.h"

namespace bloomline::internal {
namespace {

// After a rebalance, the thread waits this many times as long before the next.
// So even with 100,000 files it takes at most a tenth of a core.
constexpr int kRestPerRebalance = 9;

constexpr std::chrono::seconds kTendingInterval(1);

// The clock's time would also count waits for a core, on a busy machine.
std::chrono::nanoseconds CpuTimeOfThisThread() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) +
         std::chrono::nanoseconds(time.tv_nsec);
}

// A task that runs out of memory is tried again when it is next due.
template <typename Task>
void RunQuietly(const Task& task) noexcept try {
  task();
} catch (...) {
}

}  // namespace

Worker::Worker(Tasks tasks)
    : tasks_(std::move(tasks)), thread_([this] { Run(); }) {}

Worker::~Worker() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  has_work_.notify_one();
  thread_.join();
}

// Without the lock the thread may miss the signal, but the request is repeated
// until it is served.
void Worker::RequestRebalance() noexcept {
  if (!wants_rebalance_.load()) wants_rebalance_ = true;
  if (!is_resting_.load()) has_work_.notify_one();
}

void Worker::RequestLoad(OpenTable& table, bool is_urgent) {
  const std::lock_guard lock(mutex_);
  (is_urgent ? urgent_ : waiting_).insert(&table);
  has_work_.notify_one();
}

void Worker::Forget(OpenTable& table) {
  std::unique_lock lock(mutex_);
  has_loaded_.wait(lock, [&] { return loading_ != &table; });
  urgent_.erase(&table);
  waiting_.erase(&table);
  has_loaded_.notify_all();
}

void Worker::AwaitLoads() {
  std::unique_lock lock(mutex_);
  const auto pending = [this] {
    return urgent_.size() + waiting_.size() + (loading_ != nullptr ? 1 : 0);
  };
  const uint64_t goal = loads_ + pending();
  has_loaded_.wait(lock, [&] { return loads_ >= goal || pending() == 0; });
}

void Worker::Run() {
#ifdef __linux__
  pthread_setname_np(pthread_self(), kBudgetThreadName);
#endif
  using Clock = std::chrono::steady_clock;
  Clock::time_point rested;
  std::unique_lock lock(mutex_);
  while (!is_stopping_) {
    const Clock::time_point now = Clock::now();
    is_resting_ = now < rested;
    if (!is_resting_ && wants_rebalance_.exchange(false)) {
      is_resting_ = true;
      lock.unlock();
      const std::chrono::nanoseconds start = CpuTimeOfThisThread();
      RunQuietly(tasks_.rebalance);
      RunQuietly(tasks_.tend);
      rested = Clock::now() +
               std::min<Clock::duration>(
                   kRestPerRebalance * (CpuTimeOfThisThread() - start),
                   kTendingInterval);
      lock.lock();
    } else if (!urgent_.empty() || !waiting_.empty()) {
      loading_ = *(urgent_.empty() ? waiting_ : urgent_).begin();
      urgent_.erase(loading_);
      waiting_.erase(loading_);
      lock.unlock();
      RunQuietly([this] { tasks_.load(*loading_); });
      lock.lock();
      loading_ = nullptr;
      ++loads_;
      has_loaded_.notify_all();
    } else if (is_resting_) {
      has_work_.wait_until(lock, rested);
    } else if (has_work_.wait_for(lock, kTendingInterval) ==
               std::cv_status::timeout) {
      lock.unlock();
      RunQuietly(tasks_.tend);
      lock.lock();
    }
  }
}

}  // namespace bloomline::internal
