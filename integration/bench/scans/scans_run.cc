#include "scans/scans_run.h"

#include <fmt/core.h>
#include <rocksdb/statistics.h>

#include <algorithm>
#include <deque>

#include "bloomline/internal/scan_access.h"
#include "bloomline/internal/scan_properties.h"
#include "bloomline/rocksdb_scan.h"
#include "engine/database.h"
#include "engine/engine.h"
#include "scans/scan_workload.h"
#include "support/progress.h"
#include "support/stopwatch.h"

namespace bloomline::bench {
namespace {

constexpr Metric kScanBits{"bits_per_key", "filter memory, bits per key", 2};
constexpr Metric kPrefixBits{"bits_per_prefix", "  per distinct prefix", 2};

struct ScanMetrics {
  ScanKind kind;
  Metric blocks;
  Metric time;
  Metric decision;
};

constexpr std::string_view kScanTime = "  us per scan";
constexpr std::string_view kDecision = "  ns to decide on a file";
constexpr ScanMetrics kScanMetrics[] = {
    {ScanKind::kAbsentDevice,
     {"absent_blocks", "no such device: blocks", 3},
     {"absent_us", kScanTime, 2},
     {"absent_decision_ns", kDecision, 0}},
    {ScanKind::kDevice,
     {"device_blocks", "one device: blocks", 3},
     {"device_us", kScanTime, 2},
     {"device_decision_ns", kDecision, 0}},
    {ScanKind::kMetric,
     {"metric_blocks", "device and metric: blocks", 3},
     {"metric_us", kScanTime, 2},
     {"metric_decision_ns", kDecision, 0}},
    {ScanKind::kWindow,
     {"window_blocks", "the same, for 600 ticks: blocks", 3},
     {"window_us", kScanTime, 2},
     {"window_decision_ns", kDecision, 0}},
    {ScanKind::kNearMiss,
     {"near_miss_blocks", "16 ticks after a row: blocks", 3},
     {"near_miss_us", kScanTime, 2},
     {"near_miss_decision_ns", kDecision, 0}},
    {ScanKind::kWide,
     {"wide_blocks", "10 rows of a wide range: blocks", 3},
     {"wide_us", kScanTime, 2},
     {"wide_decision_ns", kDecision, 0}},
    {ScanKind::kBackwards,
     {"backwards_blocks", "no such device, backwards: blocks", 3},
     {"backwards_us", kScanTime, 2},
     {"backwards_decision_ns", kDecision, 0}}};

size_t CountRows(rocksdb::Iterator& row, const Scan& scan) {
  size_t rows = 0;
  if (scan.goes_backwards) {
    for (row.SeekToLast(); row.Valid(); row.Prev()) ++rows;
  } else {
    for (row.Seek(scan.low); row.Valid(); row.Next()) {
      if (++rows == scan.row_limit) break;
    }
  }
  if (!row.status().ok()) Require(row.status(), "cannot scan");
  return rows;
}

// As a user of stock RocksDB would do it best.
size_t CountStockRows(rocksdb::DB& db, rocksdb::ReadOptions options,
                      const Scan& scan) {
  const rocksdb::Slice low = scan.low;
  const rocksdb::Slice high = scan.high;
  options.iterate_lower_bound = &low;
  options.iterate_upper_bound = &high;
  options.auto_prefix_mode = true;
  const std::unique_ptr<rocksdb::Iterator> row(db.NewIterator(options));
  return CountRows(*row, scan);
}

void RunScan(rocksdb::DB& db, const Policy& policy, const Scan& scan) {
  size_t rows = 0;
  if (policy.scan_rule.empty()) {
    rows = CountStockRows(db, {}, scan);
  } else if (scan.is_prefix) {
    rows = CountRows(*NewPrefixIterator(&db, {}, nullptr, scan.low), scan);
  } else {
    rows = CountRows(*NewRangeIterator(&db, {}, nullptr, scan.low, scan.high),
                     scan);
  }
  if (rows != scan.rows) {
    throw WrongAnswer(fmt::format("{}: a scan found {} rows, not {}",
                                  policy.spec, rows, scan.rows));
  }
}

// Counting costs time, so it has a pass of its own.
double BlocksPerScan(const Database& database, const Policy& policy,
                     const std::vector<Scan>& scans) {
  rocksdb::Statistics& statistics = database.statistics();
  const uint64_t before = DataBlocksTouched(statistics);
  statistics.set_stats_level(rocksdb::kExceptHistogramOrTimers);
  for (const Scan& scan : scans) RunScan(database.db(), policy, scan);
  statistics.set_stats_level(rocksdb::kDisableAll);
  return static_cast<double>(DataBlocksTouched(statistics) - before) /
         static_cast<double>(scans.size());
}

// Notes the files that RocksDB asks about, then times those decisions alone.
double NanosecondsPerDecision(rocksdb::DB& db, const std::vector<Scan>& scans) {
  std::vector<std::pair<const Scan*, const rocksdb::TableProperties*>> asked;
  for (const Scan& scan : scans) {
    rocksdb::ReadOptions options;
    options.table_filter = [&](const rocksdb::TableProperties& table) {
      asked.emplace_back(&scan, &table);
      return true;
    };
    CountStockRows(db, options, scan);
  }
  const Stopwatch watch;
  for (const auto& [scan, table] : asked) {
    internal::AskFile(*table, scan->low, scan->high);
  }
  return watch.nanoseconds() /
         static_cast<double>(std::max<size_t>(asked.size(), 1));
}

void AddSizes(const Database& database, const std::string& spec, Table* table) {
  rocksdb::TablePropertiesCollection files;
  Require(database.db().GetPropertiesOfAllTables(&files),
          "cannot list the tables");
  double bits = 0;
  double prefixes = 0;
  for (const auto& [name, file] : files) {
    const std::string_view filter = internal::ScanFilterOf(*file);
    ScanReader reader;
    (void)ScanReader::Open(filter, &reader);  // Without one, it counts none.
    bits += 8 * static_cast<double>(file->filter_size + filter.size());
    prefixes += static_cast<double>(
        file->num_filter_entries + internal::ScanAccess::CountPrefixes(reader));
  }
  table->Add(spec, kScanBits, bits / static_cast<double>(table->keys()));
  if (prefixes > 0) table->Add(spec, kPrefixBits, bits / prefixes);
}

// The policies take short turns, so that a slow moment hits them alike.
std::vector<double> MicrosecondsPerScan(const std::deque<Database>& databases,
                                        const std::vector<Policy>& policies,
                                        const std::vector<Scan>& scans) {
  constexpr size_t kScansPerTurn = 1000;
  std::vector<double> times(policies.size());
  for (size_t first = 0; first < scans.size(); first += kScansPerTurn) {
    const size_t end = std::min(first + kScansPerTurn, scans.size());
    for (size_t i = 0; i < policies.size(); ++i) {
      const Stopwatch watch;
      for (size_t at = first; at < end; ++at) {
        RunScan(databases[i].db(), policies[i], scans[at]);
      }
      times[i] += watch.nanoseconds() / 1e3 / static_cast<double>(scans.size());
    }
  }
  return times;
}

void RunScanRound(const std::vector<Policy>& policies, const KeySet& series,
                  const DatabaseOptions& options, size_t round, Table* table) {
  const std::vector<Policy> order = InTurn(policies, round);
  std::deque<Database> databases;
  for (const Policy& policy : order) {
    ShowProgress(fmt::format("Round {} of {}: loading {}", round + 1,
                             options.rounds, policy.spec));
    Under(policy, [&] {
      const Database& database =
          databases.emplace_back(policy, series, options);
      AddBuildCpu(database, policy.spec, table);
      AddSizes(database, policy.spec, table);
    });
  }

  Random random(options.seed, round);
  for (const ScanMetrics& metrics : kScanMetrics) {
    std::vector<Scan> scans(options.lookups);
    for (Scan& scan : scans) scan = MakeScan(metrics.kind, series, random);
    for (size_t i = 0; i < order.size(); ++i) {
      table->Add(order[i].spec, metrics.blocks,
                 BlocksPerScan(databases[i], order[i], scans));
    }
    const std::vector<double> times =
        MicrosecondsPerScan(databases, order, scans);
    for (size_t i = 0; i < order.size(); ++i) {
      table->Add(order[i].spec, metrics.time, times[i]);
      if (order[i].scan_rule.empty()) continue;
      table->Add(order[i].spec, metrics.decision,
                 NanosecondsPerDecision(databases[i].db(), scans));
    }
  }
}

}  // namespace

Table RunScans(const std::vector<Policy>& policies, size_t rows,
               const DatabaseOptions& options) {
  ShowProgress("Preparing the keys");
  const KeySet series = MakeTimeSeries(rows, options.seed);
  Table table("scans", rows,
              fmt::format("Scans of {} rows of time series, in five runs; data "
                          "blocks touched per scan",
                          rows));
  for (size_t round = 0; round < options.rounds; ++round) {
    RunScanRound(policies, series, options, round, &table);
  }
  return table;
}

}  // namespace bloomline::bench
