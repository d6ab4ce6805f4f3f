#include "bloomline/filter.h"
#include "bloomline/internal/units.h"
#include "commands.h"
#include "console.h"
#include "database.h"
#include "key_input.h"

namespace bloomline::cli {

Exit Dedupe(const Options& options) {
  constexpr uint64_t kFirstCapacity = 1'000'000;
  const FilterOptions wanted = {
      FilterKind::kScalable, options.capacity.value_or(kFirstCapacity),
      options.rate.value_or(kDefaultDedupeRate), options.max_bytes};
  Filter seen;
  if (!Check(Filter::Create(wanted, &seen), "dedupe")) return Exit::kError;

  std::unique_ptr<ExactStore> store;
  if (!options.approximate) {
    store = ExactStore::Create(options.temp_dir);
    if (store == nullptr) return Exit::kError;
  }
  const auto select = [&](const KeyReader& batch, Answers* is_new) {
    const std::vector<std::string_view>& keys = batch.keys();
    return Check(seen.AddBatch(keys.data(), keys.size(), is_new->data()),
                 "dedupe") &&
           (store == nullptr || store->Add(keys, is_new));
  };
  Options any_text = options;
  any_text.warn_of_odd_lines = false;
  if (!PrintSelected(any_text, "deduplicating", select)) return Exit::kError;

  if (options.approximate) {
    const FilterStats stats = seen.Stats();
    if (stats.saturated) {
      Warn("the filter outgrew --max-bytes, so up to " +
           FormatRate(stats.rate) + " of the new lines were dropped");
    }
  }
  return Exit::kSuccess;
}

}  // namespace bloomline::cli
