#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_SPEC_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_SPEC_H_

#include <rocksdb/table_properties.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "bloomline/rocksdb.h"
#include "bloomline/sizing.h"
#include "memory/allowance.h"

namespace bloomline::internal {

// The sizings that one filter of a spec, such as "auto:10", gives to the upper
// sorted runs and to the last one. "none" leaves both empty.
struct Rule {
  std::optional<Sizing> upper_runs;
  std::optional<Sizing> last_run;
};

// A policy's option string, parsed.
struct Spec {
  static bool NamesABudget(std::string_view text);

  // Does not check that the transform is registered, so the spec stored in an
  // SST file can be parsed in any process.
  static rocksdb::Status Parse(std::string_view text, Spec* spec);

  // The spec whose filters files of this policy name have. Empty if those are
  // not ours, or only a newer release knows the spec.
  static std::optional<Spec> OfFiltersBy(std::string_view policy_name);
  // The same for a file, and empty if it has no filter.
  static std::optional<Spec> OfFilterIn(const rocksdb::TableProperties& file);

  // The sizing for the file that `context` describes, or none for no filter.
  const std::optional<Sizing>& SizingFor(
      const rocksdb::FilterBuildingContext& context) const;

  // Whether a clause says "none".
  bool LeavesOutFilters() const;

  Rule base;
  std::map<int, Rule> levels;
  std::optional<Rule> last;
  std::string transform;         // Empty for none.
  bool names_transform = false;  // Also true for "transform:none".
  // From "write:": the stock policy that new files get, or "none".
  std::optional<std::string> written_policy;

  // Set if the spec is a budget. `base` is then its average size, for the
  // filters that cannot be resized in memory.
  std::optional<Allowance> allowance;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_SPEC_H_
