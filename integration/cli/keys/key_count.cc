#include "keys/key_count.h"

#include <algorithm>

#include "bloomline/internal/units.h"

namespace bloomline::cli {

void KeyCount::Add(const KeyReader& batch, const CountHeld& count_held) {
  const std::vector<KeyRole>& roles = batch.roles();
  const size_t sure = std::count(roles.begin(), roles.end(), KeyRole::kCertain);
  all += roles.size();
  read +=
      roles.size() - std::count(roles.begin(), roles.end(), KeyRole::kExtra);
  certain += sure;
  if (sure == roles.size() || !count_held) return;
  std::vector<std::string_view> doubtful;
  for (size_t i = 0; i < roles.size(); ++i) {
    if (roles[i] != KeyRole::kCertain) doubtful.push_back(batch.keys()[i]);
  }
  // A filter counts a repeated key once.
  std::sort(doubtful.begin(), doubtful.end());
  doubtful.erase(std::unique(doubtful.begin(), doubtful.end()), doubtful.end());
  doubtful_held += count_held(doubtful);
}

std::string KeyCount::Describe() const {
  if (certain == read) return FormatCount(certain);
  return FormatCount(certain) + ", besides " + FormatCount(read - certain) +
         " that may be blank lines, comments or a header (in a list, "
         "--key-format lines counts those)";
}

std::string KeyCount::WhyCutShort(uint64_t old_keys) const {
  // The old filter's doubtful keys do not count either, or else a list with
  // many comments could not replace its own filter.
  const uint64_t old_certain = old_keys - std::min(old_keys, doubtful_held);
  if (certain == all || old_keys == 0 ||
      (certain > 0 && 2 * certain >= old_certain)) {
    return "";
  }
  return "about " + FormatCount(old_keys) +
         " keys were expected, and keys read: " + Describe() +
         ". Their source may have been cut short; if it is complete, give "
         "--min-keys";
}

}  // namespace bloomline::cli
