// Measures what a budget costs: time for each probe, memory, and time after a
// flush with many live files. docs/benchmarks.md has the results.
//
// Usage: rocksdb_budget_cost [NEW_FOLDER]
//
// Without a folder, it measures only the probes.

#include <malloc.h>
#include <rocksdb/sst_file_writer.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <thread>
#include <utility>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/rocksdb_budget.h"

namespace bloomline {
namespace {

using Reader = rocksdb::FilterBitsReader;
using Keys = std::vector<std::string>;

void Require(const rocksdb::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename Work>
double Nanoseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(
             std::chrono::steady_clock::now() - start)
      .count();
}

double HeapMiB() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

std::string Key(uint64_t number, size_t size = 24) {
  const std::string digits = std::to_string(number);
  return std::string(size - digits.size(), '0') + digits;
}

Keys MakeKeys(uint64_t first, size_t count, size_t size = 24) {
  Keys keys(count);
  for (size_t i = 0; i < count; ++i) keys[i] = Key(first + i, size);
  return keys;
}

const rocksdb::FilterPolicy& PolicyOf(const rocksdb::Options& options) {
  return *options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>()
              ->filter_policy;
}

// Each key is probed `runs` times in a row, as a lookup does in as many runs.
double TimeProbes(Reader& reader, const Keys& keys, size_t runs,
                  bool in_batches) {
  constexpr size_t kBatch = 32;
  std::vector<rocksdb::Slice> slices(keys.begin(), keys.end());
  std::vector<rocksdb::Slice*> pointers(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) pointers[i] = &slices[i];
  bool answers[kBatch];
  return Nanoseconds([&] {
           for (size_t i = 0; i < keys.size(); i += in_batches ? kBatch : 1) {
             for (size_t run = 0; run < runs; ++run) {
               if (in_batches) {
                 reader.MayMatch(kBatch, &pointers[i], answers);
               } else {
                 reader.MayMatch(slices[i]);
               }
             }
           }
         }) /
         static_cast<double>(keys.size() * runs);
}

void MeasureProbes(const rocksdb::Options& budgeted) {
  rocksdb::BlockBasedTableOptions table;
  Require(UseFilter("bloomline.compact:10", &table));
  const std::unique_ptr<rocksdb::FilterBitsBuilder> builder(
      table.filter_policy->GetBuilderWithContext(
          rocksdb::FilterBuildingContext(table)));
  for (const std::string& key : MakeKeys(0, 100'000)) builder->AddKey(key);
  std::unique_ptr<const char[]> owner;
  const rocksdb::Slice block = builder->Finish(&owner);
  const std::unique_ptr<Reader> readers[] = {
      std::unique_ptr<Reader>(table.filter_policy->GetFilterBitsReader(block)),
      std::unique_ptr<Reader>(PolicyOf(budgeted).GetFilterBitsReader(block))};

  const auto measure = [&](const char* what, size_t runs, bool in_batches) {
    const Keys keys = MakeKeys(1'000'000, 8192);
    std::vector<double> times[2];
    for (int round = 0; round < 301; ++round) {
      for (int i = 0; i < 2; ++i)
        times[i].push_back(TimeProbes(*readers[i], keys, runs, in_batches));
    }
    for (std::vector<double>& it : times) std::sort(it.begin(), it.end());
    std::printf("%s: %.1f ns plain, %.1f ns watched\n", what, times[0][150],
                times[1][150]);
  };
  measure("Probe, 1 run", 1, false);
  measure("Probe, 5 runs", 5, false);
  measure("Batch, 5 runs", 5, true);
  std::thread other(measure, "Probe, 5 runs, one of two threads", 5, false);
  measure("Probe, 5 runs, one of two threads", 5, false);
  other.join();

  const double before = HeapMiB();
  for (int thread = 0; thread < 64; ++thread) {
    std::thread([&] {
      TimeProbes(*readers[1], MakeKeys(1'000'000, 8192, 2048), 1, false);
    }).join();
  }
  std::printf("64 threads with keys of 2 KiB add %.1f MiB\n",
              HeapMiB() - before);
}

void IngestFiles(rocksdb::DB& db, const std::string& folder, uint64_t first,
                 uint64_t end) {
  const rocksdb::Options options = db.GetOptions();
  std::vector<std::string> paths;
  for (uint64_t file = first; file < end; ++file) {
    paths.push_back(folder + "/external-" + std::to_string(file));
    rocksdb::SstFileWriter writer({}, options);
    Require(writer.Open(paths.back()));
    for (uint64_t i = 0; i < 20; i += 2)
      Require(writer.Put(Key(20 * file + i), ""));
    Require(writer.Finish());
  }
  rocksdb::IngestExternalFileOptions moving;
  moving.move_files = true;
  Require(db.IngestExternalFile(paths, moving));
}

// Times the budget's listener by standing in for it.
class TimedListener final : public rocksdb::EventListener {
 public:
  explicit TimedListener(std::shared_ptr<EventListener> listener)
      : listener_(std::move(listener)) {}

  void OnFlushCompleted(rocksdb::DB* db,
                        const rocksdb::FlushJobInfo& job) override {
    for (double& time : milliseconds) {
      time = Nanoseconds([&] { listener_->OnFlushCompleted(db, job); }) / 1e6;
    }
  }

  std::vector<double> milliseconds;  // Of as many calls.

 private:
  const std::shared_ptr<EventListener> listener_;
};

void MeasureSurveys(FilterBudget& budget, rocksdb::Options options,
                    const std::string& folder) {
  const auto timed = std::make_shared<TimedListener>(options.listeners.at(0));
  options.listeners.push_back(timed);
  options.create_if_missing = true;
  options.disable_auto_compactions = true;
  options.max_open_files = 100;
#if BLOOMLINE_ROCKSDB_SINCE(10, 0)
  std::unique_ptr<rocksdb::DB> opened;
#else
  rocksdb::DB* opened = nullptr;
#endif
  Require(rocksdb::DB::Open(options, folder, &opened));
  std::unique_ptr<rocksdb::DB> db(std::exchange(opened, nullptr));

  uint64_t files = 0;
  for (const uint64_t target : {10'000, 100'000}) {
    for (; files < target; files += 10'000)
      IngestFiles(*db, folder, files, files + 10'000);
    std::string value;
    for (uint64_t i = 0; i < 200'000; ++i)
      (void)db->Get({}, Key(2 * i % 2000 + 1) + std::to_string(i), &value);
    BudgetReport report;
    Require(GetBudgetReport(budget, *db, &report));

    timed->milliseconds.resize(2000);
    Require(db->Put({}, Key(0), ""));
    Require(db->Flush({}));
    Require(db->PauseBackgroundWork());
    Require(db->ContinueBackgroundWork());
    const std::vector<double>& times = timed->milliseconds;
    double sum = 0;
    for (const double time : times) sum += time;
    std::printf("%d files: %.2f ms a flush on average, and %.0f ms at most\n",
                static_cast<int>(files),
                sum / static_cast<double>(times.size()),
                *std::max_element(times.begin(), times.end()));
  }

  // The budget forgets a database when it is told of its closing.
  const double before = HeapMiB();
  options.listeners.at(0)->OnColumnFamilyHandleDeletionStarted(
      db->DefaultColumnFamily());
  std::printf("Their model takes %.1f MiB\n", before - HeapMiB());
}

}  // namespace
}  // namespace bloomline

int main(int argc, char** argv) try {
  if (argc > 2 || (argc == 2 && !std::filesystem::create_directory(argv[1]))) {
    throw std::runtime_error("Usage: rocksdb_budget_cost [NEW_FOLDER]");
  }
  std::shared_ptr<bloomline::FilterBudget> budget;
  bloomline::Require(
      bloomline::NewFilterBudget("bloomline.budget:10", &budget));
  ROCKSDB_NAMESPACE::Options options;
  bloomline::Require(bloomline::UseBudget(budget, &options));
  bloomline::MeasureProbes(options);
  if (argc < 2) return 0;
  bloomline::MeasureSurveys(*budget, options, argv[1]);
  std::filesystem::remove_all(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
