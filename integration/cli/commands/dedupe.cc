#include <algorithm>

#include "bloomline/filter.h"
#include "bloomline/internal/units.h"
#include "commands/commands.h"
#include "database/database.h"
#include "keys/key_input.h"
#include "output/console.h"

namespace bloomline::cli {
namespace {

// A scalable filter that can no longer grow passes its rate. Without a store,
// ever more new lines would then be dropped.
class RoomCheck {
 public:
  bool Admit(const Filter& seen, uint64_t new_keys) {
    keys_ += new_keys;
    // Stats() reads the whole filter, so it is asked only once for each stage.
    if (keys_ > capacity_) capacity_ = seen.Stats().capacity;
    return keys_ <= capacity_ ||
           Fail("the filter is full after " + FormatCount(capacity_) +
                " distinct lines, and would drop more new ones than --rate "
                "allows; raise --max-bytes, or leave out --approximate");
  }

 private:
  uint64_t keys_ = 0;
  uint64_t capacity_ = 0;
};

}  // namespace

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
  RoomCheck room;
  const auto select = [&](const KeyReader& batch, Answers* is_new) {
    const std::vector<std::string_view>& keys = batch.keys();
    if (!Check(seen.AddBatch(keys.data(), keys.size(), is_new->data()),
               "dedupe")) {
      return false;
    }
    if (store != nullptr) return store->Add(keys, is_new);
    return room.Admit(
        seen, std::count(is_new->begin(), is_new->begin() + keys.size(), true));
  };
  // Whole lines are printed, so no line can be mistaken for another key.
  Options any_text = options;
  any_text.keys.format =
      options.keys.format.value_or(internal::KeyFormat::kLines);
  return ExitFor(
      PrintSelected(any_text, KeyUse::kExact, "deduplicating", select));
}

}  // namespace bloomline::cli
