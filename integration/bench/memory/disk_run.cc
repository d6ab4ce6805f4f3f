#include "memory/disk_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <future>
#include <thread>

#include "memory/hashed_store.h"
#include "subjects/policies.h"
#include "support/progress.h"
#include "support/stopwatch.h"

namespace bloomline::bench {
namespace {

struct PhaseMetrics {
  Metric speed, p99, p999, reads;
};

constexpr PhaseMetrics kRestart = {
    {"restart_kps", "after a restart: 1,000 Gets a second", 1},
    {"restart_p99_us", "  p99, us", 0},
    {"restart_p999_us", "  p99.9, us", 0},
    {"restart_reads", "  reads per Get", 3}};
constexpr PhaseMetrics kSettled = {
    {"settled_kps", "settled: 1,000 Gets a second", 1},
    {"settled_p99_us", "  p99, us", 0},
    {"settled_p999_us", "  p99.9, us", 0},
    {"settled_reads", "  reads per Get", 3}};
constexpr PhaseMetrics kWriting = {
    {"writing_kps", "under writes: 1,000 Gets a second", 1},
    {"writing_p99_us", "  p99, us", 0},
    {"writing_p999_us", "  p99.9, us", 0},
    {"writing_reads", "  reads per Get, with compaction's", 3}};

// That fills a memtable in about ten seconds.
constexpr double kWritesPerSecond = 40'000;

// Each Get's time, in microseconds.
std::vector<float> GetFor(const OpenStore& open, const GetMix& mix,
                          double seconds, Random random) {
  std::vector<float> times;
  const Stopwatch stopwatch;
  double start = 0;
  while (start < 1e9 * seconds) {
    open.Get(mix, random);
    const double end = stopwatch.nanoseconds();
    times.push_back(static_cast<float>((end - start) / 1e3));
    start = end;
  }
  return times;
}

void WriteFor(const OpenStore& open, double seconds, Random random) {
  const Stopwatch stopwatch;
  for (size_t writes = 0; stopwatch.nanoseconds() < 1e9 * seconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const double due = kWritesPerSecond * stopwatch.nanoseconds() / 1e9;
    for (; static_cast<double>(writes) < due; ++writes) open.Overwrite(random);
  }
}

void TimePhase(const OpenStore& open, const GetMix& mix,
               const DiskOptions& options, const PhaseMetrics& metrics,
               const std::string& subject, Table* table) {
  ShowProgress(
      fmt::format("{}: {}, {}", subject, mix.summary, metrics.speed.id));
  const bool is_restart = &metrics == &kRestart;
  const double seconds = is_restart || &metrics == &kWriting
                             ? options.seconds
                             : options.seconds / 2;
  const uint64_t reads = open.files().reads();
  std::vector<std::future<std::vector<float>>> readers(options.threads);
  for (size_t i = 0; i < readers.size(); ++i) {
    const Random random(options.seed + open.files().reads(), i);
    readers[i] = std::async(std::launch::async, GetFor, std::cref(open),
                            std::cref(mix), seconds, random);
  }
  if (&metrics == &kWriting) WriteFor(open, seconds, Random(options.seed));
  std::vector<float> times;
  for (auto& reader : readers) {
    const std::vector<float> more = reader.get();
    times.insert(times.end(), more.begin(), more.end());
  }
  std::sort(times.begin(), times.end());
  const auto gets = static_cast<double>(times.size());
  table->Add(subject, metrics.speed, gets / seconds / 1000);
  table->Add(subject, metrics.p99, times[times.size() * 99 / 100]);
  table->Add(subject, metrics.p999, times[times.size() * 999 / 1000]);
  table->Add(subject, metrics.reads,
             static_cast<double>(open.files().reads() - reads) / gets);
}

}  // namespace

void RunOnDisk(const DiskOptions& options,
               const std::function<void(Table)>& publish) {
  const size_t memory =
      options.memory > 0 ? options.memory : options.keys * 7 / 8;
  std::vector<Table> tables;
  tables.reserve(options.mixes.size());
  for (const GetMix* const mix : options.mixes) {
    tables.emplace_back(
        mix->name, options.keys,
        fmt::format("{}: {} hashed keys, {} KiB of memory, {} threads",
                    mix->summary, options.keys, memory >> 10, options.threads));
  }
  for (const Policy& policy : MakePolicies(options.specs, Setting::kDatabase)) {
    const bool is_stock = !policy.is_budget();
    const HashedStore store({options.keys, 1, options.folder},
                            {policy.spec, /*is_partitioned=*/is_stock});
    const Tuning tuning = {memory,
                           is_stock ? 0.9 : 0.5,
                           policy.optimizes_for_hits,
                           {},
                           /*is_on_disk=*/true};
    for (size_t i = 0; i < tables.size(); ++i) {
      const OpenStore open(store, tuning);
      const auto time = [&](const PhaseMetrics& metrics) {
        TimePhase(open, *options.mixes[i], options, metrics, policy.spec,
                  &tables[i]);
      };
      time(kRestart);
      time(kSettled);
      // Writes change the tree, so only the last mix has them.
      if (i + 1 == tables.size()) time(kWriting);
    }
  }
  for (Table& table : tables) publish(std::move(table));
}

}  // namespace bloomline::bench
