#include "memory/disk_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "memory/expert.h"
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

constexpr char kPeerColumn[] = "best stock";

struct Phase {
  std::vector<float> times;
  double seconds = 0;
  double reads = 0;
  double bytes = 0;
};

// That fills a memtable in about ten seconds.
constexpr double kWritesPerSecond = 40'000;

// Each Get's time, in microseconds.
std::vector<float> GetFor(const OpenStore& open, const Mix& mix, double seconds,
                          Random random) {
  std::vector<float> times;
  const Stopwatch stopwatch;
  double start = 0;
  while (start < 1e9 * seconds) {
    open.Read(mix, random);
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

// A store that is being timed.
class TimedStore {
 public:
  TimedStore(StoreShelf& shelf, const Tuning& tuning, Memory memory,
             const Mix& mix, const DiskOptions& options)
      : open_(shelf, tuning, memory, mix.extra, /*has_direct_reads=*/true),
        mix_(mix),
        options_(options) {}

  // Adds to the present phase.
  void Run(double seconds, bool writes) {
    const WatchedFiles& files = open_.files();
    const uint64_t reads = files.reads();
    const uint64_t bytes = files.bytes();
    std::vector<std::future<std::vector<float>>> readers(options_.threads);
    for (auto& reader : readers) {
      reader = std::async(std::launch::async, GetFor, std::cref(open_),
                          std::cref(mix_), seconds,
                          Random(options_.seed, streams_++));
    }
    if (writes) WriteFor(open_, seconds, Random(options_.seed));
    for (auto& reader : readers) {
      const std::vector<float> times = reader.get();
      phase_.times.insert(phase_.times.end(), times.begin(), times.end());
    }
    phase_.seconds += seconds;
    phase_.reads += static_cast<double>(files.reads() - reads);
    phase_.bytes += static_cast<double>(files.bytes() - bytes);
  }

  Phase EndPhase() { return std::exchange(phase_, {}); }

 private:
  const OpenStore open_;
  const Mix& mix_;
  const DiskOptions& options_;
  uint64_t streams_ = 0;
  Phase phase_;
};

void Record(Phase phase, const PhaseMetrics& metrics, const char* subject,
            Table* table) {
  std::vector<float>& times = phase.times;
  std::sort(times.begin(), times.end());
  const auto gets = static_cast<double>(times.size());
  table->Add(subject, metrics.speed, gets / phase.seconds / 1000);
  table->Add(subject, metrics.p99, times[times.size() * 99 / 100]);
  table->Add(subject, metrics.p999, times[times.size() * 999 / 1000]);
  table->Add(subject, metrics.reads, phase.reads / gets);
}

}  // namespace

void RunOnDisk(const DiskOptions& options,
               const std::function<void(Table)>& publish) {
  const Memory memory = {
      options.memory > 0 ? options.memory : options.keys * 7 / 8,
      options.cache};
  for (const Mix* const mix : options.mixes) {
    Table table(
        mix->name, options.keys,
        fmt::format("{}: {} keys, {} KiB of memory, {} threads", mix->summary,
                    options.keys, memory.bytes >> 10, options.threads));
    StoreShelf shelf({mix->schema, options.keys, 1, options.folder});
    const Tuning expert =
        FindExpert({shelf, *mix, memory,
                    std::min<size_t>(options.keys / 40, 100'000), options.seed})
            .tuning;
    table.Note("The expert's setting is " + Describe(expert, memory.cache) +
               ".");
    TimedStore stock(shelf, expert, memory, *mix, options);
    TimedStore ours(shelf, {kOurSpec}, memory, *mix, options);
    const auto time = [&](const PhaseMetrics& metrics, double seconds,
                          int turns) {
      ShowProgress(fmt::format("{}: {}", mix->summary, metrics.speed.id));
      for (int turn = 0; turn < turns; ++turn) {
        stock.Run(seconds / turns, &metrics == &kWriting);
        ours.Run(seconds / turns, &metrics == &kWriting);
      }
      Record(stock.EndPhase(), metrics, kPeerColumn, &table);
      Record(ours.EndPhase(), metrics, kOurSpec, &table);
    };
    // Short turns let a slow moment of the disk hit both alike.
    time(kRestart, options.seconds, /*turns=*/30);
    time(kSettled, options.seconds / 2, /*turns=*/15);
    // One turn, or each store's compactions would run during the other's Gets.
    time(kWriting, options.seconds, /*turns=*/1);
    publish(std::move(table));
  }
}

}  // namespace bloomline::bench
