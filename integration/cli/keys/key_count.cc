#include "keys/key_count.h"

#include <algorithm>

#include "bloomline/internal/units.h"
#include "output/console.h"

namespace bloomline::cli {

void KeyCount::Add(const KeyReader& batch) {
  constexpr size_t kSampleSize = 1000;  // Redis takes a round trip for each.
  const std::vector<KeyRole>& roles = batch.roles();
  const size_t sure = std::count(roles.begin(), roles.end(), KeyRole::kCertain);
  all += roles.size();
  read += roles.size();
  certain += sure;
  for (size_t i = 0; sure < roles.size() && i < roles.size(); ++i) {
    read -= roles[i] == KeyRole::kExtra;
    if (roles[i] == KeyRole::kCertain || sample.size() == kSampleSize) continue;
    sample.emplace(batch.keys()[i]);
    ++sampled;
  }
}

std::string KeyCount::Describe() const {
  if (certain == read) return FormatCount(certain);
  return FormatCount(certain) + ", besides " + FormatCount(read - certain) +
         " that may be blank lines, comments or a header (in a list, "
         "--key-format lines counts those)";
}

bool KeyCount::CheckReplaces(
    const std::string& name, uint64_t old_keys,
    const std::function<bool(std::string_view)>& holds) const {
  if (2 * certain >= old_keys) return true;
  // The old filter's doubtful and extra keys do not count either, or else a
  // list with many comments could not replace its own filter.
  const uint64_t held = std::count_if(sample.begin(), sample.end(), holds) *
                        (all - certain) / std::max<uint64_t>(sampled, 1);
  return (certain > 0 && 2 * certain + held >= old_keys) ||
         Fail(name + " is left as it was: about " + FormatCount(old_keys) +
              " keys were expected, and keys read: " + Describe() +
              ". Their source may have been cut short; if it is complete, "
              "give --min-keys");
}

}  // namespace bloomline::cli
