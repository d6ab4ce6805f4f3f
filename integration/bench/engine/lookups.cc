#include "engine/lookups.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>

#include "engine/database.h"
#include "support/stopwatch.h"
#include "support/wrong_answer.h"

namespace bloomline::bench {
namespace {

// One MultiGet of up to 32 keys.
class Batch {
 public:
  static constexpr size_t kSize = 32;

  // Returns how many keys it took, from keys[first] on.
  size_t Get(rocksdb::DB& db, const KeyList& keys, size_t first) {
    const size_t count = std::min(kSize, keys.size() - first);
    for (size_t i = 0; i < count; ++i) {
      keys_[i] = keys[first + i];
      values[i].Reset();
    }
    db.MultiGet(read_, db.DefaultColumnFamily(), count, keys_.data(),
                values.data(), statuses.data());
    return count;
  }

  std::array<rocksdb::PinnableSlice, kSize> values;
  std::array<rocksdb::Status, kSize> statuses;

 private:
  const rocksdb::ReadOptions read_;
  std::array<rocksdb::Slice, kSize> keys_;
};

LookupTimes Summarize(std::vector<double>& call_nanoseconds, size_t keys) {
  std::sort(call_nanoseconds.begin(), call_nanoseconds.end());
  const auto percentile = [&](size_t percent) {
    return call_nanoseconds[call_nanoseconds.size() * percent / 100] / 1e3;
  };
  const double total =
      std::accumulate(call_nanoseconds.begin(), call_nanoseconds.end(), 0.0);
  return {1e9 * static_cast<double>(keys) / total, percentile(50),
          percentile(99)};
}

}  // namespace

void RequireAnswer(const rocksdb::Status& status, bool present) {
  if (present ? status.ok() : status.IsNotFound()) return;
  if (status.ok()) throw WrongAnswer("an absent key was found");
  if (status.IsNotFound()) throw WrongAnswer("a key was lost");
  Require(status, "cannot read");
}

Lookups MakeLookups(const KeySet& keys, size_t count, double misses,
                    Popularity popularity, Random& random) {
  const uint64_t scatter = random.Next();
  Lookups lookups;
  std::string absent;
  for (size_t i = 0; i < count; ++i) {
    const bool present = random.Fraction() >= misses;
    // A popular rank is the same key each time, anywhere in the key range.
    Random choice(scatter, popularity == Popularity::kZipfian
                               ? 2 * random.ZipfianRank(keys.size()) + present
                               : i);
    const size_t index = choice.Below(keys.size());
    keys.Absent(index, choice.Below(1'000'000), &absent);
    lookups.keys.Add(present ? keys.keys()[index] : absent);
    lookups.present.push_back(present);
  }
  return lookups;
}

LookupTimes TimeGets(rocksdb::DB& db, const Lookups& lookups) {
  const rocksdb::ReadOptions read;
  std::vector<double> times(lookups.keys.size());
  for (size_t i = 0; i < times.size(); ++i) {
    rocksdb::PinnableSlice value;
    const Stopwatch stopwatch;
    const rocksdb::Status status =
        db.Get(read, db.DefaultColumnFamily(), lookups.keys[i], &value);
    times[i] = stopwatch.nanoseconds();
    RequireAnswer(status, lookups.present[i]);
  }
  return Summarize(times, lookups.keys.size());
}

LookupTimes TimeMultiGets(rocksdb::DB& db, const Lookups& lookups) {
  Batch batch;
  std::vector<double> times;
  for (size_t first = 0; first < lookups.keys.size(); first += Batch::kSize) {
    const Stopwatch stopwatch;
    const size_t count = batch.Get(db, lookups.keys, first);
    times.push_back(stopwatch.nanoseconds());
    for (size_t i = 0; i < count; ++i) {
      RequireAnswer(batch.statuses[i], lookups.present[first + i]);
    }
  }
  return Summarize(times, lookups.keys.size());
}

void RequireEveryKey(rocksdb::DB& db, const KeySet& keys, size_t value_size) {
  Batch batch;
  std::string expected;
  for (size_t first = 0; first < keys.size(); first += Batch::kSize) {
    const size_t count = batch.Get(db, keys.keys(), first);
    for (size_t i = 0; i < count; ++i) {
      RequireAnswer(batch.statuses[i], true);
      MakeValue(first + i, value_size, &expected);
      if (batch.values[i] != expected) {
        throw WrongAnswer("a key has the wrong value");
      }
    }
  }
}

}  // namespace bloomline::bench
