// A read that does not return holds up only the lookup that needs it.

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "guest_support.h"
#include "own_process.h"

namespace bloomline {
namespace {

// While it is shut, a gate holds each thread that tries to pass.
class Gate {
 public:
  void Shut() {
    Change([this] { is_shut_ = true; });
  }
  void Open() {
    Change([this] { is_shut_ = false; });
  }

  void Pass() {
    std::unique_lock lock(mutex_);
    if (!is_shut_) return;
    ++held_;
    changed_.notify_all();
    changed_.wait(lock, [this] { return !is_shut_; });
  }

  void NoteFinished() {
    Change([this] { ++finished_; });
  }

  // Waits until `threads` threads are held or have finished, and returns how
  // many are held. The deadline only makes a hang fail, by returning -1.
  int AwaitHeldOrFinished(int threads) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, std::chrono::seconds(30),
                             [&] { return held_ + finished_ >= threads; })
               ? held_
               : -1;
  }

 private:
  void Change(const std::function<void()>& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_shut_ = false;
  int held_ = 0;
  int finished_ = 0;
};

TEST_CASE("A stalled disk leaves another database its filters") {
  RunInOwnProcess({kStock, kTightBudget}, [](const std::string& spec) {
    Gate gate;
    WatchedDisk disk;
    disk.before_read = [&](size_t /*bytes*/) { gate.Pass(); };
    Database stalled;
    Database healthy;
    stalled.options.env = disk.env();
    for (Database* const db : {&stalled, &healthy}) {
      OpenUnder(*db, spec);
      FillLastLevel(*db);
      WasteOnceWarm(*db, 3);
    }
    // With the first file's data in the cache, misses there can stall only on
    // its filter. If they do not, the last lookup stalls on another's data.
    std::string value;
    for (int key = 0; key < kKeysPerFile; key += 50) {
      REQUIRE_OK(stalled->Get({}, PresentKey(key), &value));
    }
    gate.Shut();
    std::thread reader([&] {
      for (int i = 0; i < 20'000; ++i) {
        (void)stalled->Get({}, AbsentKey(i % (kKeysPerFile - 1)), &value);
      }
      (void)stalled->Get({}, PresentKey(2 * kKeysPerFile), &value);
    });
    CHECK(gate.AwaitHeldOrFinished(1) > 0);

    CHECK(WasteOnceWarm(healthy, 0) < 0.01 + kWasteByChance);
    healthy.AddFile(kAllKeys, kAllKeys + kKeysPerFile);
    healthy.Close();
    gate.Open();
    reader.join();
  });
}

TEST_CASE("Of many threads that meet a cold file, one loads its filter") {
  constexpr int kThreads = 16;
  constexpr int kKeys = 50'000;
  const auto loads_under = [&](const std::string& spec) {
    Gate gate;
    WatchedDisk disk;
    // Only the filter is as large as a byte for each key.
    disk.before_read = [&](size_t bytes) {
      if (bytes > kKeys) gate.Pass();
    };
    Database db;
    db.options.env = disk.env();
    OpenUnder(db, spec);
    AddFiles(db, 1, kKeys);
    CacheFilters(db, CacheOf(8 << 20));
    OpenUnder(db, spec);

    gate.Shut();
    std::atomic<int> found{0};
    std::vector<std::thread> threads(kThreads);
    for (int i = 0; i < kThreads; ++i) {
      threads[i] = std::thread([&, i] {
        std::string value;
        found += db->Get({}, PresentKey(1000 * i), &value).ok();
        gate.NoteFinished();
      });
    }
    const int loads = gate.AwaitHeldOrFinished(kThreads);
    gate.Open();
    for (std::thread& thread : threads) thread.join();
    REQUIRE(loads >= 0);
    CHECK(found == kThreads);
    CHECK(MissAnywhere(db, kKeys, 4000) < 0.01 + kWasteByChance);
    return loads;
  };
  // Stock loads it in every thread, but ours is larger and must be thinned.
  CHECK(loads_under(kStock) >= 1);
  CHECK(loads_under(kBudget) <= 1);
}

}  // namespace
}  // namespace bloomline
