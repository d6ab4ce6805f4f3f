#ifndef BLOOMLINE_BENCH_MEMORY_MIXES_H_
#define BLOOMLINE_BENCH_MEMORY_MIXES_H_

#include <cstddef>

#include "memory/rows.h"

namespace bloomline::bench {

// What is asked of which store. Each operation that is no MultiGet and no seek
// is a Get.
struct Mix {
  enum Extra {
    kNothing,
    kWrites,    // An overwrite after every fourth operation.
    kRowCache,  // It takes half the memory.
    kBurst,     // It follows a long time in which every Get found its key.
  };

  const char* name;
  const char* summary;
  Schema schema;
  double absent;        // The share of keys and prefixes that the store lacks.
  double zipf;          // The exponent of the keys' popularity; 0 for uniform.
  double hot_gets = 0;  // The share of Gets in one twentieth of the key range.
  double multigets = 0;
  double seeks = 0;
  Extra extra = kNothing;
};

inline constexpr Mix kMixes[] = {
    {"hot-keys", "Zipf 0.99, 5% absent", Schema::kHashed, 0.05, 0.99},
    {"mixed", "Zipf 0.8, 35% absent", Schema::kHashed, 0.35, 0.8},
    {"new-keys", "Uniform, 90% absent", Schema::kHashed, 0.9, 0},
    {"hot-range", "95% in 5% of the range, half absent", Schema::kHashed, 0.5,
     0, 0.95},
    {"row-cache", "Zipf 0.9 with a row cache", Schema::kHashed, 0.1, 0.9, 0, 0,
     0, Mix::kRowCache},
    {"burst", "A burst of 90% absent keys", Schema::kHashed, 0.9, 0.9, 0, 0, 0,
     Mix::kBurst},
    {"paths", "Paths, 10% absent", Schema::kPaths, 0.1, 0.9},
    {"listings", "Paths, 25% listings", Schema::kPaths, 0.1, 0.9, 0, 0, 0.25},
    {"sql", "SQL rows, 23% seeks", Schema::kSql, 0.1, 0.9, 0, 0.1, 0.23},
    {"sql-writes", "SQL rows under writes", Schema::kSql, 0.1, 0.9, 0, 0.1,
     0.23, Mix::kWrites}};

// So many of those come first that are only Gets of hashed keys.
inline constexpr size_t kPlainMixes = 4;

// What comes before a burst.
inline constexpr Mix kAllPresent = {"present", "Zipf 0.9, none absent",
                                    Schema::kHashed, 0, 0.9};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_MEMORY_MIXES_H_
