// A budget leaves a process its forks, signals, threads and exit.

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "guest_support.h"
#include "own_process.h"

namespace bloomline {
namespace {

// Twice what stock wastes, for programs whose two runs cannot be compared.
constexpr double kMostWaste = 0.01 + kWasteByChance;

TEST_CASE("A daemon forks after choosing its filter") {
  RunInOwnProcess({kStock, kTightBudget}, [](const std::string& spec) {
    Database db;
    Configure(db, spec);
    RunInFork([&] {
      db.OpenAsConfigured();
      FillLastLevel(db);
      REQUIRE(WasteOnceWarm(db, 1) < kMostWaste);
      db.Close();
      db.options = {};
    });
  });
}

TEST_CASE("A forked child goes on with a read-only database") {
  RunInOwnProcess({kStock, kTightBudget}, [](const std::string& spec) {
    Database db;
    OpenUnder(db, spec);
    FillForReadOnly(db);
    db.read_only = true;
    OpenUnder(db, spec);
    MissIn(db, 3);
    RunInFork([&] {
      REQUIRE(WasteOnceWarm(db, 1) < kMostWaste);
      db.Close();
      db.options = {};
    });
    CHECK(WasteOnceWarm(db, 2) < kMostWaste);
  });
}

int ThreadsThatTake(int signal) {
  int threads = 0;
  for (const auto& task :
       std::filesystem::directory_iterator("/proc/self/task")) {
    const std::string status = ContentsOf(task.path() / "status");
    const size_t at = status.find("SigBlk:");
    if (at == std::string::npos) continue;  // The thread has just ended.
    const uint64_t blocked = std::stoull(status.substr(at + 7), nullptr, 16);
    threads += (blocked >> (signal - 1) & 1) == 0;
  }
  return threads;
}

// The kernel gives a signal to any thread that does not block it. A thread
// that was started before the mask was set would take it, and end the process.
TEST_CASE("A program blocks SIGTERM after choosing its filter") {
  RunInOwnProcess({kStock, kBudget}, [](const std::string& spec) {
    Database db;
    Configure(db, spec);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    REQUIRE(pthread_sigmask(SIG_BLOCK, &signals, nullptr) == 0);
    db.OpenAsConfigured();
    db.AddFile(0, kKeysPerFile);
    MissIn(db, 0);

    REQUIRE(ThreadsThatTake(SIGTERM) == 0);
    REQUIRE(kill(getpid(), SIGTERM) == 0);
    int received = 0;
    REQUIRE(sigwait(&signals, &received) == 0);
    CHECK(received == SIGTERM);
  });
}

// exit() destroys RocksDB's static objects, so a load that went on beside it
// could crash. None can if only the lookups' own thread reads.
TEST_CASE("A program exits just as its filters are due to load") {
  RunInOwnProcess({kStock, kTightBudget}, [](const std::string& spec) {
    WatchedDisk disk;
    std::atomic<int> reads_by_others{0};
    disk.before_read = [&, own = std::this_thread::get_id()](size_t /*bytes*/) {
      reads_by_others += std::this_thread::get_id() != own;
    };
    Database db;
    db.options.env = disk.env();
    OpenUnder(db, spec);
    FillForReadOnly(db);
    db.read_only = true;
    OpenUnder(db, spec);

    reads_by_others = 0;
    for (int file = 0; file < kFiles; ++file) MissIn(db, file, 8000);
    MissIn(db, 0, 100);
    REQUIRE(reads_by_others == 0);
    std::exit(0);
  });
}

TEST_CASE("A budget starts no thread") {
  const auto threads_under = [](Database& db, const std::string& spec) {
    OpenUnder(db, spec);
    FillLastLevel(db);
    MissIn(db, 0);
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                         {});
  };
  // The first stays open, as RocksDB's databases share their threads.
  Database first;
  Database second;
  const auto stock = threads_under(first, kStock);
  CHECK(threads_under(second, kBudget) <= stock);
}

TEST_CASE("A program changes its folder after opening a relative path") {
  RunInOwnProcess({kStock, kTightBudget}, [](const std::string& spec) {
    std::filesystem::current_path(std::filesystem::temp_directory_path());
    REQUIRE(setenv("TMPDIR", ".", /*replace=*/1) == 0);
    Database db;
    REQUIRE(std::filesystem::path(db.path()).is_relative());
    OpenUnder(db, spec);
    FillLastLevel(db);
    WasteOnceWarm(db, 3);

    std::filesystem::create_directory("elsewhere");
    std::filesystem::current_path("elsewhere");
    CHECK(WasteOnceWarm(db, 0) < kMostWaste);
  });
}

}  // namespace
}  // namespace bloomline
