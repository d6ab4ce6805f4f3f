#include "blocked/blocked_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "blocked/contenders.h"
#include "filters/filters_run.h"
#include "support/progress.h"
#include "support/stopwatch.h"
#include "support/wrong_answer.h"

namespace bloomline::bench {
namespace {

struct TimedCalls {
  Calls calls;
  Metric probe;
  Metric add;
};

constexpr TimedCalls kTimedCalls[] = {
    {Calls::kKeys, {"probe_ns", "probe, ns", 2}, {"add_ns", "add, ns", 2}},
    {Calls::kKeyBatches,
     {"batch_ns", "probe in batches, ns", 2},
     {"add_batch_ns", "add in batches, ns", 2}},
    {Calls::kHashes,
     {"probe_hash_ns", "probe a hash, ns", 2},
     {"add_hash_ns", "add a hash, ns", 2}},
    {Calls::kHashBatches,
     {"hash_batch_ns", "probe hashes in batches, ns", 2},
     {"add_hash_batch_ns", "add hashes in batches, ns", 2}}};

constexpr Metric kFilterBytes{"bytes", "bytes", 0};
constexpr Metric kAddRate{"adds_per_us", "add, million a second", 1};
constexpr Metric kBatchAddRate{"batch_adds_per_us",
                               "add in batches, million a second", 1};

// Few enough to leave the caches to the filter. It is also the batch size.
constexpr size_t kWindowKeys = 1024;
constexpr size_t kKeysPerTiming = 1 << 20;
constexpr size_t kMaxKeysPerThreadedTiming = 1 << 22;

// Calls `visit` for `count` keys from `first` on, and returns its mean time.
template <typename Visit>
double VisitKeys(uint64_t first, uint64_t count, const BlockedOptions& options,
                 const Visit& visit) {
  KeyWindow window(kWindowKeys, options.key_size, options.seed);
  double nanoseconds = 0;
  for (uint64_t done = 0; done < count; done += kWindowKeys) {
    const KeySpan span = window.MoveTo(
        first + done, std::min<uint64_t>(kWindowKeys, count - done));
    const Stopwatch stopwatch;
    visit(span);
    nanoseconds += stopwatch.nanoseconds();
  }
  return nanoseconds / static_cast<double>(count);
}

void AddKeys(Contender& filter, uint64_t count, const BlockedOptions& options) {
  VisitKeys(0, count, options,
            [&](KeySpan span) { filter.Add(Calls::kHashBatches, span); });
}

uint64_t MatchesIn(const Contender& filter, KeySpan span) {
  filter.Probe(Calls::kHashBatches, span);
  return std::count(span.answers, span.answers + span.count, true);
}

void RequireKeys(const Contender& filter, KeySpan span) {
  if (MatchesIn(filter, span) != span.count) {
    throw WrongAnswer(fmt::format("{} lost a key", filter.name()));
  }
}

void MeasureSizeAndRate(Contender& filter, uint64_t keys,
                        const BlockedOptions& options, Table* table) {
  ShowProgress(fmt::format("{} keys: filling {}", keys, filter.name()));
  AddKeys(filter, keys, options);
  ShowProgress(fmt::format("{} keys: checking {}", keys, filter.name()));
  VisitKeys(0, keys, options, [&](KeySpan span) { RequireKeys(filter, span); });
  uint64_t positives = 0;
  VisitKeys(keys, options.rate_probes, options,
            [&](KeySpan span) { positives += MatchesIn(filter, span); });

  const auto bytes = static_cast<double>(filter.bytes());
  table->Add(filter.name(), kFilterBytes, bytes);
  table->Add(filter.name(), kBitsPerKey, 8 * bytes / static_cast<double>(keys));
  table->Add(filter.name(), kRate,
             100 * static_cast<double>(positives) /
                 static_cast<double>(options.rate_probes));
}

// In keys per microsecond, starting and ending the threads included.
double AddInThreads(Contender& filter, Calls calls, KeySpan span,
                    size_t threads) {
  const Stopwatch stopwatch;
  std::vector<std::future<void>> writers;
  for (size_t i = 0; i < threads; ++i) {
    const size_t first = span.count * i / threads;
    const KeySpan share{span.keys + first, span.hashes + first, nullptr,
                        span.count * (i + 1) / threads - first};
    writers.push_back(std::async(std::launch::async, [&filter, calls, share] {
      filter.Add(calls, share);
    }));
  }
  for (std::future<void>& writer : writers) writer.get();
  return 1000 * static_cast<double>(span.count) / stopwatch.nanoseconds();
}

}  // namespace

Table RunSingleWriter(uint64_t keys, const BlockedOptions& options) {
  Table table(
      "one_writer", keys,
      fmt::format("One writer, {} generated keys of {} bytes at 1%; timed "
                  "probes are misses",
                  keys, options.key_size));
  if (options.rate_only) {
    MeasureSizeAndRate(*NewBloomline(FilterKind::kBlocked, keys), keys, options,
                       &table);
    return table;
  }
  const auto filters = NewContenders(keys);
  for (const auto& filter : filters) {
    MeasureSizeAndRate(*filter, keys, options, &table);
  }

  // Timed keys are new ones. Adding them overfills the filters, so that comes
  // last; at 1% no add's time depends on the bits that it finds.
  uint64_t next_key = keys;
  for (const bool add : {false, true}) {
    for (size_t round = 0; round < options.rounds; ++round) {
      ShowProgress(fmt::format("{} keys: {}, round {} of {}", keys,
                               add ? "adds" : "probes", round + 1,
                               options.rounds));
      for (const TimedCalls& timed : kTimedCalls) {
        for (size_t turn = 0; turn < filters.size(); ++turn) {
          Contender& filter = *filters[(round + turn) % filters.size()];
          const auto call = [&](KeySpan span) {
            add ? filter.Add(timed.calls, span)
                : filter.Probe(timed.calls, span);
          };
          table.Add(filter.name(), add ? timed.add : timed.probe,
                    VisitKeys(next_key, kKeysPerTiming, options, call));
        }
        next_key += kKeysPerTiming;
      }
    }
  }
  return table;
}

Table RunManyWriters(uint64_t keys, const BlockedOptions& options) {
  Table table(
      "many_writers", keys,
      fmt::format("Lock-free adds of new keys to a filter for {}", keys));
  // A key that is there already costs less, so the filter is never overfilled.
  const size_t count =
      std::clamp<uint64_t>(keys / 5, 1, kMaxKeysPerThreadedTiming);
  KeyWindow window(count, options.key_size, options.seed);
  for (size_t round = 0; round < options.rounds; ++round) {
    ShowProgress(fmt::format("{} keys: threads, round {} of {}", keys,
                             round + 1, options.rounds));
    const auto filter = NewBloomline(FilterKind::kConcurrent, keys);
    uint64_t next_key = keys / 50 + 1;  // Enough to touch every page.
    AddKeys(*filter, next_key, options);
    for (const Calls calls : {Calls::kKeys, Calls::kKeyBatches}) {
      for (size_t turn = 0; turn < 2; ++turn, next_key += count) {
        const size_t threads = (round + turn) % 2 == 0 ? 1 : options.threads;
        const KeySpan span = window.MoveTo(next_key, count);
        table.Add(
            threads == 1 ? "1 thread" : fmt::format("{} threads", threads),
            calls == Calls::kKeys ? kAddRate : kBatchAddRate,
            AddInThreads(*filter, calls, span, threads));
        RequireKeys(*filter, span);
      }
    }
  }
  return table;
}

}  // namespace bloomline::bench
