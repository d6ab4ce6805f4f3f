#ifndef BLOOMLINE_BENCH_ENGINE_LOOKUPS_H_
#define BLOOMLINE_BENCH_ENGINE_LOOKUPS_H_

#include <rocksdb/db.h>

#include <cstddef>
#include <vector>

#include "subjects/key_set.h"
#include "support/random.h"

namespace bloomline::bench {

enum class Popularity { kUniform, kZipfian };

// Keys to look up, with the right answers.
struct Lookups {
  KeyList keys;
  std::vector<bool> present;
};

Lookups MakeLookups(const KeySet& keys, size_t count, double misses,
                    Popularity popularity, Random& random);

struct LookupTimes {
  double keys_per_second;
  double p50_microseconds;  // Of a call.
  double p99_microseconds;
};

// These throw on a wrong answer.
void RequireAnswer(const rocksdb::Status& status, bool present);
LookupTimes TimeGets(rocksdb::DB& db, const Lookups& lookups);
LookupTimes TimeMultiGets(rocksdb::DB& db, const Lookups& lookups);
void RequireEveryKey(rocksdb::DB& db, const KeySet& keys, size_t value_size);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_ENGINE_LOOKUPS_H_
