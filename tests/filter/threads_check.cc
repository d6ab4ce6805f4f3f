// Shares filters between threads. It is built with ThreadSanitizer.

#include <atomic>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "bloomline/filter.h"
#include "bloomline/filter_holder.h"
#include "expect.h"

namespace bloomline {
namespace {

constexpr int kKeys = 20000;

std::string Key(int i) { return std::to_string(i); }

Filter Filled(FilterKind kind, int keys, double rate = 0.01) {
  Filter filter;
  EXPECT(Filter::Create({kind, kKeys, rate}, &filter).ok());
  for (int i = 0; i < keys; ++i) EXPECT(filter.Add(Key(i)).ok());
  return filter;
}

void RunTogether(const std::vector<std::function<void()>>& jobs) {
  std::vector<std::thread> threads(jobs.begin(), jobs.end());
  for (std::thread& thread : threads) thread.join();
}

// Makes every const call, and expects the first `keys` keys in each result.
void ReadEverything(const Filter& filter, int keys) {
  std::string saved;
  const auto append = [&](std::string_view piece) {
    saved += piece;
    return Status();
  };
  Filter copies[2];
  EXPECT(filter.Save(append).ok());
  EXPECT(Filter::Load(saved, {}, &copies[0]).ok());
  std::string block;
  if (filter.Freeze(&block).ok()) {
    EXPECT(Filter::OpenBlock(block, &copies[1]).ok());
  }
  EXPECT(static_cast<double>(filter.Stats().estimated_keys) >= keys * 0.9);
  for (int i = keys - 1; i >= 0; i -= 37) {
    const std::string key = Key(i);
    const std::string_view view = key;
    bool answer = false;
    filter.MayContainBatch(&view, 1, &answer);
    EXPECT(answer && filter.MayContain(key));
    EXPECT(copies[0].MayContain(key) && copies[1].MayContain(key));
  }
}

void AddsBesideEverything() {
  Filter filter = Filled(FilterKind::kConcurrent, 0);
  std::atomic<int> added = 0;
  const auto add_evens = [&] {
    for (int i = 0; i < kKeys; i += 2) {
      const std::string key = Key(i);
      const std::string_view view = key;
      EXPECT(filter.AddBatch(&view, 1).ok());
    }
  };
  const auto add_all = [&] {
    for (int i = 0; i < kKeys; added = ++i) EXPECT(filter.Add(Key(i)).ok());
  };
  const auto read = [&] {
    do {
      ReadEverything(filter, added);
    } while (added < kKeys);
  };
  const auto merge = [&] {
    Filter other = Filled(FilterKind::kBlocked, 1000);
    EXPECT(filter.Merge(other).ok());
    EXPECT(other.Merge(filter).ok());
  };
  RunTogether({read, merge, add_evens, add_all});
  ReadEverything(filter, kKeys);
}

// Threads that write to the same few words must not undo each other's bits.
void CrowdedAddsLoseNothing() {
  for (int round = 0; round < 50; ++round) {
    Filter filter;
    EXPECT(Filter::Create({FilterKind::kConcurrent, 200}, &filter).ok());
    std::atomic<int> ready = 0;
    const auto add = [&] {
      const int first = ready++;
      while (ready < 2) std::this_thread::yield();
      for (int i = first; i < 200; i += 2) EXPECT(filter.Add(Key(i)).ok());
    };
    RunTogether({add, add});
    for (int i = 0; i < 200; ++i) EXPECT(filter.MayContain(Key(i)));
  }
}

// The rate is so low that no key is a false positive.
void SomeThreadFindsEachKeyNew() {
  Filter filter = Filled(FilterKind::kConcurrent, 0, 1e-9);
  std::vector<std::atomic<int>> times_new(kKeys);
  const auto add = [&] {
    for (int i = 0; i < kKeys; ++i) {
      const bool was_added = times_new[i] > 0;
      bool was_new = false;
      EXPECT(filter.Add(Key(i), &was_new).ok());
      EXPECT(!(was_added && was_new));
      if (was_new) ++times_new[i];
    }
  };
  RunTogether({add, add, add});
  for (const auto& times : times_new) EXPECT(times >= 1);
}

void EveryKindTakesManyReaders() {
  for (FilterKind kind : {FilterKind::kBlocked, FilterKind::kClassic,
                          FilterKind::kCounting, FilterKind::kScalable}) {
    const Filter filter = Filled(kind, 1000);
    const auto read = [&] { ReadEverything(filter, 1000); };
    RunTogether({read, read});
  }
}

void ReadersGoOnThroughSwaps() {
  FilterHolder holder;
  EXPECT(holder.Get().MayContain("anything"));
  const Filter none = holder.Swap(Filled(FilterKind::kBlocked, 1));
  EXPECT(none.read_only());
  const Filter first = holder.Get();
  std::atomic<int> keys = 1;
  const auto rebuild = [&] {
    for (; keys < 100; ++keys) {
      holder.Swap(Filled(FilterKind::kBlocked, keys + 1));
    }
  };
  const auto read = [&] {
    for (int seen = 0; seen < 100;) {
      seen = keys;
      EXPECT(holder.Get().MayContain(Key(seen - 1)));
    }
  };
  RunTogether({read, read, rebuild});
  EXPECT(first.MayContain(Key(0)) && !first.MayContain(Key(99)));
}

}  // namespace
}  // namespace bloomline

int main() {
  bloomline::AddsBesideEverything();
  bloomline::CrowdedAddsLoseNothing();
  bloomline::SomeThreadFindsEachKeyNew();
  bloomline::EveryKindTakesManyReaders();
  bloomline::ReadersGoOnThroughSwaps();
}
