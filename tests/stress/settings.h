#ifndef BLOOMLINE_TESTS_STRESS_SETTINGS_H_
#define BLOOMLINE_TESTS_STRESS_SETTINGS_H_

#include <rocksdb/options.h>

#include <cstdint>
#include <random>
#include <string>
#include <unordered_map>

#include "bloomline/rocksdb_budget.h"

namespace bloomline::stress {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t Next() { return engine_(); }
  uint64_t Below(uint64_t end) { return Next() % end; }
  bool OneIn(uint64_t times) { return Below(times) == 0; }

  template <typename Value>
  Value Of(std::initializer_list<Value> values) {
    return values.begin()[Below(values.size())];
  }

 private:
  std::mt19937_64 engine_;
};

inline constexpr size_t kPrefixBytes = 4;

// What the arguments ask of every life.
struct Demands {
  bool plants_lost_key = false;
  bool plants_lost_prefix = false;
  bool has_only_budgets = false;
  bool has_only_scans = false;
  bool has_only_seeks = false;
};

// kMixed stays last, and takes each key from one of the others.
enum class KeyShape {
  kHash,
  kNumber,
  kDeviceAndTime,
  kDecimal,
  kPath,
  kAwkward,
  kMixed
};

// What stays the same for as long as a pair of databases lives.
struct Life : Demands {
  static Life Choose(Random& random, const Demands& demands);

  // Keys of several lengths that share prefixes. Some are too short for one.
  std::string Key(uint64_t number, Random& random) const;

  rocksdb::CompactionStyle style = rocksdb::kCompactionStyleLevel;
  uint64_t keys = 5000;
  bool is_case_blind = false;
  bool has_scans = false;
  bool has_timestamps = false;  // Only with scans.

  // Ordinary iterators under bloomline.budget. The rest applies only to them.
  bool has_seeks = false;
  KeyShape key_shape = KeyShape::kHash;
  bool has_merges = false;
  bool has_range_deletions = false;
  bool has_blobs = false;
  bool has_wide_columns = false;
};

// What changes at each reopening.
struct Settings {
  static Settings Choose(const Life& life, Random& random);

  // Arguments for SetOptions() on the open subject.
  std::unordered_map<std::string, std::string> Change(const Life& life,
                                                      Random& random);

  rocksdb::Options subject;
  rocksdb::Options reference;  // No filter, and no prefix extractor.
  std::string policy;
  std::shared_ptr<FilterBudget> budget;  // Null unless `policy` began as one.
};

}  // namespace bloomline::stress

#endif  // BLOOMLINE_TESTS_STRESS_SETTINGS_H_
