#include "bloomline/internal/signals.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>
#include <utility>

namespace bloomline::internal {
namespace {

std::atomic<int> arrived_signal{0};
sem_t arrival;

std::mutex mutex;
// Never destroyed, as the watching thread outlives main().
std::list<std::function<void()>>& CleanUps() {
  static auto* const clean_ups = new std::list<std::function<void()>>;
  return *clean_ups;
}

void Watch() {
  while (sem_wait(&arrival) != 0) {
  }
  mutex.lock();  // For good, so that nothing is destroyed under a clean-up.
  for (const auto& clean_up : CleanUps()) clean_up();
  std::signal(arrived_signal, SIG_DFL);
  std::raise(arrived_signal);
}

void StartWatching() {
  sem_init(&arrival, /*pshared=*/0, /*value=*/0);
  std::thread(Watch).detach();
  const auto handler = [](int number) {
    int none = 0;
    if (arrived_signal.compare_exchange_strong(none, number))
      sem_post(&arrival);
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

CleanUpOnSignal::CleanUpOnSignal(std::function<void()> clean_up) {
  static std::once_flag is_watching;
  const std::lock_guard lock(mutex);
  std::call_once(is_watching, StartWatching);
  place_ = CleanUps().insert(CleanUps().begin(), std::move(clean_up));
}

CleanUpOnSignal::~CleanUpOnSignal() {
  HaltIfSignalled();
  const std::lock_guard lock(mutex);
  CleanUps().erase(place_);
}

void HaltIfSignalled() {
  while (arrived_signal != 0) pause();
}

}  // namespace bloomline::internal
