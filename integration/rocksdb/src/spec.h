#ifndef BLOOMLINE_ROCKSDB_SRC_SPEC_H_
#define BLOOMLINE_ROCKSDB_SRC_SPEC_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "bloomline/rocksdb.h"
#include "bloomline/sizing.h"

namespace bloomline::internal {

// The sizings that one filter of a spec, such as "auto:10", gives to the upper
// sorted runs and to the last one. "none" leaves both empty.
struct Rule {
  std::optional<Sizing> upper_runs;
  std::optional<Sizing> last_run;
};

// What a budget may spend: an average for each key, or a total.
struct Allowance {
  double least_bits() const { return floor.value_or(Sizing::kMinBitsPerKey); }
  double BitsFor(double keys) const {
    return 8 * static_cast<double>(bytes) + bits_per_key * keys;
  }

  // One of these two is zero.
  double bits_per_key = 0;
  uint64_t bytes = 0;
  std::optional<double> floor;  // In bits per key.
};

// A policy's option string, parsed.
struct Spec {
  static bool NamesABudget(std::string_view text);

  // Does not check that the transform is registered, so the spec stored in an
  // SST file can be parsed in any process.
  static rocksdb::Status Parse(std::string_view text, Spec* spec);

  // The sizing for the file that `context` describes, or none for no filter.
  const std::optional<Sizing>& SizingFor(
      const rocksdb::FilterBuildingContext& context) const;

  // Whether a clause says "none".
  bool LeavesOutFilters() const;

  Rule base;
  std::map<int, Rule> levels;
  std::optional<Rule> last;
  std::string transform;  // Empty for none.

  // Set if the spec is a budget. `base` then sizes the filters of a policy that
  // was loaded by name, with no FilterBudget.
  std::optional<Allowance> allowance;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SPEC_H_
