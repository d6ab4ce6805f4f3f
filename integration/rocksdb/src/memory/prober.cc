#include "memory/prober.h"

#include <pthread.h>

#include <new>
#include <thread>
#include <utility>

namespace bloomline::internal {
namespace {

// Probers are never freed. A thread that ends leaves its own to the next one.
std::atomic<Prober*> all_probers{nullptr};

}  // namespace

Prober* Prober::Take() noexcept {
  struct ReleaseAtThreadExit {
    ~ReleaseAtThreadExit() {
      if (own_ != nullptr) std::exchange(own_, nullptr)->is_taken_ = false;
    }
  };
  thread_local const ReleaseAtThreadExit release;
  // The other threads do not exist in a forked child, which would otherwise
  // wait for their probes for ever.
  [[maybe_unused]] static const int at_fork =
      pthread_atfork(nullptr, nullptr, [] {
        for (Prober* it = all_probers.load(); it != nullptr; it = it->next_) {
          it->steps_ = 0;
        }
      });

  for (Prober* it = all_probers.load(); it != nullptr; it = it->next_) {
    if (it->is_taken_.exchange(true)) continue;
    static_cast<ProbeCounts&>(*it) = {};
    return own_ = it;
  }
  own_ = new (std::nothrow) Prober;
  if (own_ == nullptr) return nullptr;
  own_->next_ = all_probers.load();
  while (!all_probers.compare_exchange_weak(own_->next_, own_)) {
  }
  return own_;
}

void Prober::AwaitProbes() noexcept {
  for (const Prober* it = all_probers.load(); it != nullptr; it = it->next_) {
    const uint64_t steps = it->steps_.load();
    while (steps % 2 == 1 && it->steps_.load() == steps) {
      std::this_thread::yield();
    }
  }
}

}  // namespace bloomline::internal
