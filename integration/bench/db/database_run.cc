#include "db/database_run.h"

#include <fmt/core.h>
#include <rocksdb/statistics.h>

#include <algorithm>
#include <deque>

#include "engine/database.h"
#include "engine/engine.h"
#include "engine/lookups.h"
#include "support/progress.h"

namespace bloomline::bench {
namespace {

constexpr Metric kRuns{"sorted_runs", "sorted runs", 0};
constexpr Metric kFilterMemory{"filter_kib", "filter memory, KiB", 0};
constexpr Metric kFilterBits{"bits_per_key", "  bits per key", 2};
constexpr Metric kWastedReads{"wasted_reads", "wasted block reads per lookup",
                              4};
constexpr Metric kFilterReads{"filter_reads", "filter block reads per lookup",
                              4};

struct Timing {
  Popularity popularity;
  LookupTimes (*time)(rocksdb::DB&, const Lookups&);
  Metric throughput;
  Metric p50;
  Metric p99;
};

constexpr Timing kTimings[] = {
    {Popularity::kUniform,
     TimeGets,
     {"get_uniform_kps", "Get, uniform: 1000 keys/s", 0},
     {"get_uniform_p50_us", "  p50, us", 2},
     {"get_uniform_p99_us", "  p99, us", 2}},
    {Popularity::kZipfian,
     TimeGets,
     {"get_zipfian_kps", "Get, Zipfian: 1000 keys/s", 0},
     {"get_zipfian_p50_us", "  p50, us", 2},
     {"get_zipfian_p99_us", "  p99, us", 2}},
    {Popularity::kUniform,
     TimeMultiGets,
     {"multiget_uniform_kps", "MultiGet, uniform: 1000 keys/s", 0},
     {"multiget_uniform_p50_us", "  p50 of 32 keys, us", 1},
     {"multiget_uniform_p99_us", "  p99 of 32 keys, us", 1}},
    {Popularity::kZipfian,
     TimeMultiGets,
     {"multiget_zipfian_kps", "MultiGet, Zipfian: 1000 keys/s", 0},
     {"multiget_zipfian_p50_us", "  p50 of 32 keys, us", 1},
     {"multiget_zipfian_p99_us", "  p99 of 32 keys, us", 1}}};

std::string Title(const KeySet& keys, const DatabaseOptions& options) {
  const char* const load = options.load == Load::kFiveRuns ? "in five runs"
                           : options.load == Load::kRandom ? "loaded at random"
                                                           : "loaded in order";
  return fmt::format(
      "Database of {} {}, {}; {:g}% of lookups are misses{}", keys.size(),
      keys.Describe(), load, 100 * options.misses,
      options.small_cache ? "; partitioned filters in a small cache" : "");
}

// Each key has one version, so a hit needs one data block and a miss none.
// Counting costs time, so it has a pass of its own.
void CountReads(const Database& database, const Lookups& lookups,
                const std::string& spec, bool with_filter_reads, Table* table) {
  rocksdb::Statistics& statistics = database.statistics();
  statistics.set_stats_level(rocksdb::kExceptHistogramOrTimers);
  TimeGets(database.db(), lookups);
  statistics.set_stats_level(rocksdb::kDisableAll);

  const auto per_lookup = [&](uint64_t count) {
    return static_cast<double>(count) /
           static_cast<double>(lookups.keys.size());
  };
  const uint64_t data_blocks = DataBlocksTouched(statistics);
  const auto hits =
      std::count(lookups.present.begin(), lookups.present.end(), true);
  table->Add(spec, kWastedReads, per_lookup(data_blocks - hits));
  if (with_filter_reads) {
    table->Add(spec, kFilterReads,
               per_lookup(statistics.getTickerCount(
                   rocksdb::BLOCK_CACHE_FILTER_MISS)));
  }
}

void RunRound(const std::vector<Policy>& policies, const KeySet& keys,
              const DatabaseOptions& options, size_t round, Table* table) {
  Random random(options.seed, round);
  const auto make_lookups = [&](Popularity popularity) {
    return MakeLookups(keys, options.lookups, options.misses, popularity,
                       random);
  };
  const auto show = [&](const std::string& activity) {
    ShowProgress(
        fmt::format("Round {} of {}: {}", round + 1, options.rounds, activity));
  };

  const std::vector<Policy> order = InTurn(policies, round);
  const Lookups warming = make_lookups(Popularity::kUniform);
  const Lookups counted = make_lookups(Popularity::kUniform);
  const auto key_count = static_cast<double>(keys.size());
  std::deque<Database> databases;
  for (const Policy& policy : order) {
    show("loading and verifying " + policy.spec);
    Under(policy, [&] {
      const Database& database = databases.emplace_back(policy, keys, options);
      RequireEveryKey(database.db(), keys, options.value_size);
      TimeGets(database.db(), warming);

      const auto bytes = static_cast<double>(database.FilterBytes());
      table->Add(policy.spec, kRuns,
                 static_cast<double>(database.SortedRuns()));
      table->Add(policy.spec, kFilterMemory, bytes / 1024);
      table->Add(policy.spec, kFilterBits, 8 * bytes / key_count);
      CountReads(database, counted, policy.spec, options.small_cache, table);
      AddBuildCpu(database, policy.spec, table);
    });
  }

  show("timing lookups");
  for (const Timing& timing : kTimings) {
    const Lookups lookups = make_lookups(timing.popularity);
    for (size_t i = 0; i < order.size(); ++i) {
      Under(order[i], [&] {
        const LookupTimes times = timing.time(databases[i].db(), lookups);
        table->Add(order[i].spec, timing.throughput,
                   times.keys_per_second / 1e3);
        table->Add(order[i].spec, timing.p50, times.p50_microseconds);
        table->Add(order[i].spec, timing.p99, times.p99_microseconds);
      });
    }
  }
}

}  // namespace

Table RunDatabases(const std::vector<Policy>& policies, const KeySet& keys,
                   const DatabaseOptions& options) {
  Table table("db", keys.size(), Title(keys, options));
  for (size_t round = 0; round < options.rounds; ++round) {
    RunRound(policies, keys, options, round, &table);
  }
  return table;
}

}  // namespace bloomline::bench
