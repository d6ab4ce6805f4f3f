#include "workloads/trial.h"

#include <rocksdb/statistics.h>

#include <algorithm>

#include "engine/engine.h"

namespace bloomline::bench {

double Tally::WorstWindowOver(const Tally& peer) const {
  double worst = 0;
  for (size_t i = 0; i < windows.size(); ++i) {
    // A few Gets beyond the last whole window would give a ratio of noise.
    if (i > 0 && static_cast<double>((i + 1) * kGetsPerWindow) > gets + 500)
      break;
    worst = std::max(worst, windows[i] / std::max(peer.windows.at(i), 1.0));
  }
  return worst;
}

Trial::Trial(const Workload& workload, const Policy& policy, const KeySet& keys,
             const DatabaseOptions& options)
    : gets(workload.gets),
      workload_(workload),
      keys_(keys),
      database_(workload, policy, keys, options),
      seed_(options.seed),
      writes_(options.seed + 1),
      lookups_(options.seed + 2) {}

bool Trial::HasOverlappingFiles() const {
  return workload_.writes == Workload::Writes::kFifo ||
         workload_.writes == Workload::Writes::kIngested;
}

size_t Trial::Flushes() const {
  return HasOverlappingFiles() ? LiveDatabase::kOverlappingFiles
                               : database_.FlushesPerPass();
}

void Trial::Load(size_t first, size_t end, size_t gets_per_flush,
                 Tally* tally) {
  Random random(seed_);
  std::vector<std::vector<uint32_t>> files(Flushes());
  for (size_t i = 0; i < keys_.size(); ++i) {
    const size_t file = workload_.writes == Workload::Writes::kSequential
                            ? i * files.size() / keys_.size()
                        : HasOverlappingFiles() ? i % files.size()
                                                : random.Below(files.size());
    files[file].push_back(i);
  }
  for (size_t file = first; file < std::min(end, files.size()); ++file) {
    database_.Write(files[file]);
    LookUp(gets_per_flush, tally);
  }
}

void Trial::Overwrite(size_t gets_in_all, Tally* tally) {
  // The same Gets, whether or not the earlier passes had any.
  lookups_ = Random(writes_.Next());
  const size_t flushes = Flushes();
  for (size_t flush = 0; flush < flushes; ++flush) {
    // Under FIFO, a flush has the keys of the file that it pushes out.
    std::vector<uint32_t> indexes;
    for (size_t i = flush; i < keys_.size(); i += flushes) {
      indexes.push_back(HasOverlappingFiles() ? i
                                              : writes_.Below(keys_.size()));
    }
    database_.Write(indexes);
    LookUp(gets_in_all / flushes, tally);
  }
}

double Trial::BitsPerKey() {
  const LiveDatabase::Filters filters = database_.MeasureFilters();
  const double bits = 8 * filters.bytes / std::max(filters.keys, 1.0);
  peak_bits_per_key_ = std::max(peak_bits_per_key_, bits);
  return bits;
}

std::string_view Trial::NextAbsentKey() {
  double place = lookups_.Fraction();
  if (gets == Workload::Gets::kSkewedMisses) {
    if (lookups_.Fraction() < 0.95) {
      place = hot_range_start + 0.05 * place;
    } else {
      place *= 0.95;
      if (place >= hot_range_start) place += 0.05;
    }
  }
  const size_t index =
      std::min(static_cast<size_t>(place * static_cast<double>(keys_.size())),
               keys_.size() - 1);
  keys_.Absent(index, lookups_.Below(1'000'000), &absent_);
  return absent_;
}

void Trial::LookUp(size_t count, Tally* tally) {
  const double bits_per_key = BitsPerKey();
  Tally untold;
  if (tally == nullptr) tally = &untold;
  tally->steps += 1;
  tally->bits_per_key += bits_per_key;
  tally->sorted_runs += static_cast<double>(database_.SortedRuns());

  rocksdb::Statistics& statistics = database_.statistics();
  statistics.set_stats_level(rocksdb::kExceptHistogramOrTimers);
  while (count > 0) {
    const auto done = static_cast<size_t>(tally->gets);
    const size_t batch =
        std::min(count, Tally::kGetsPerWindow - done % Tally::kGetsPerWindow);
    const uint64_t earlier_blocks = DataBlocksTouched(statistics);
    for (size_t i = 0; i < batch; ++i) {
      database_.Get(NextAbsentKey(), /*is_present=*/false);
    }
    const auto reloads = static_cast<double>(
        statistics.getAndResetTickerCount(rocksdb::BLOCK_CACHE_FILTER_MISS));
    const double wasted =
        static_cast<double>(DataBlocksTouched(statistics) - earlier_blocks) +
        reloads;
    tally->gets += static_cast<double>(batch);
    tally->wasted_reads += wasted;
    tally->reloads += reloads;
    tally->reloaded_bytes +=
        static_cast<double>(statistics.getAndResetTickerCount(
            rocksdb::BLOCK_CACHE_FILTER_BYTES_INSERT));
    tally->windows.resize(done / Tally::kGetsPerWindow + 1);
    tally->windows.back() += wasted;
    count -= batch;
  }
  statistics.set_stats_level(rocksdb::kDisableAll);
}

void Trial::RequireEveryKey() {
  for (size_t i = 0; i < keys_.size(); ++i) {
    database_.Get(keys_.keys()[i], /*is_present=*/true);
  }
}

}  // namespace bloomline::bench
