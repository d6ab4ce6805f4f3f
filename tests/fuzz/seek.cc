#include "bloomline/seek.h"

#include <algorithm>
#include <string>
#include <vector>

#include "lib/seek_check.h"
#include "require.h"

// The first bytes are two precisions, a capacity, and a number of suffixes. Of
// the lines after them, every other is a key, and all are targets. Each key is
// also added with those suffixes, as only many keys fill several blocks or pay
// for a code.
void Fuzz(std::string_view input) {
  using bloomline::SeekFilter;
  if (input.size() < 4) return;
  const auto setting = [&](size_t i) { return static_cast<uint8_t>(input[i]); };
  std::vector<std::string> lines;
  std::string_view text = input.substr(4);
  for (size_t end = 0; end != std::string_view::npos && lines.size() < 200;
       text.remove_prefix(end == std::string_view::npos ? 0 : end + 1)) {
    end = text.find('\n');
    lines.emplace_back(text.substr(0, end));
  }
  std::vector<std::string> keys;
  const size_t suffixes = std::min<size_t>(setting(3) % 16, lines.size());
  for (size_t i = 0; i < lines.size(); i += 2) {
    keys.push_back(lines[i]);
    for (size_t j = 0; j < suffixes; ++j) keys.push_back(lines[i] + lines[j]);
  }
  std::vector<std::string_view> views(keys.begin(), keys.end());
  constexpr int kPrecisions = SeekFilter::kMaxPrecision + 1;
  const int precision = setting(0) % kPrecisions;
  SeekFilter filter;
  Require(
      SeekFilter::Build(views.data(), views.size(), precision, &filter).ok() ==
      std::is_sorted(views.begin(), views.end()));

  std::sort(keys.begin(), keys.end());
  views.assign(keys.begin(), keys.end());
  Require(
      SeekFilter::Build(views.data(), views.size(), precision, &filter).ok());
  SeekFilter thinner;
  Require(filter.Thin(setting(1) % kPrecisions, &thinner).ok());
  lines.insert(lines.end(), keys.begin(), keys.end());
  for (const std::string& target : lines) {
    Require(bloomline::test::IsSound(filter, keys, target, setting(2)));
    Require(bloomline::test::IsSound(thinner, keys, target, setting(2)));
  }
}
