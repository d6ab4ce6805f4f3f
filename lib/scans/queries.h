#ifndef BLOOMLINE_LIB_SCANS_QUERIES_H_
#define BLOOMLINE_LIB_SCANS_QUERIES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "scans/rule.h"

// Turns a query into lookups of the prefixes that a rule stores. `Prefixes` has
// a MayContain(), as Reader does.
namespace bloomline::internal {

// A range is not decided at a length where it spans more prefixes than this.
// Each one adds a lookup's time, and its chance of a false positive.
inline constexpr int kMaxSteps = 16;

// The byte at `index` of a key that is padded with zeros.
inline int PaddedByte(std::string_view key, size_t index) {
  return index < key.size() ? static_cast<uint8_t>(key[index]) : 0;
}

// The prefix that all keys from `low` up to `high` have. Requires `low < high`.
inline std::string_view SharedPrefix(std::string_view low,
                                     std::string_view high) {
  const size_t shared = CountSharedBytes(low, high);
  // As with "a/" and "a0": `high` is the first key past all that start "a/".
  const bool ends_prefix =
      high.size() == shared + 1 && low.size() > shared &&
      PaddedByte(low, shared) + 1 == PaddedByte(high, shared);
  if (!ends_prefix) return low.substr(0, shared);
  // Where `low` goes on with 0xff, so must every later key with that prefix.
  return low.substr(0, low.find_first_not_of('\xff', shared + 1));
}

// Looks up `count` consecutive prefixes of `length`, starting at that of `low`.
template <typename Prefixes>
bool MayContainAnyStep(Prefixes& prefixes, std::string_view low, size_t length,
                       int count) {
  char prefix[ScanRule::kMaxPrefix];
  CopyPrefix(low, length, prefix);
  while (!prefixes.MayContain({prefix, length})) {
    if (--count == 0) return false;
    // Add one, as to a big-endian number. Another prefix lies in the range, so
    // the carry stops within this one.
    size_t at = length - 1;
    while (prefix[at] == '\xff') prefix[at--] = 0;
    prefix[at] = static_cast<char>(static_cast<uint8_t>(prefix[at]) + 1);
  }
  return true;
}

template <typename Prefixes>
bool MayContainPrefix(const ScanRule& rule, Prefixes& prefixes,
                      std::string_view prefix) {
  if (rule.kind == ScanRule::Kind::kDelimiter) {
    const size_t end = prefix.rfind(static_cast<char>(rule.values[0]),
                                    ScanRule::kMaxPrefix - 1);
    return end == std::string_view::npos ||
           prefixes.MayContain(prefix.substr(0, end + 1));
  }
  return std::all_of(rule.values.begin(), rule.values.end(),
                     [&](size_t length) {
                       return length == 0 || length > prefix.size() ||
                              prefixes.MayContain(prefix.substr(0, length));
                     });
}

template <typename Prefixes>
bool MayContainRange(const ScanRule& rule, Prefixes& prefixes,
                     std::string_view low, std::string_view high) {
  if (rule.kind == ScanRule::Kind::kNone) return true;
  if (low >= high) return false;
  if (rule.kind == ScanRule::Kind::kDelimiter) {
    return MayContainPrefix(rule, prefixes, SharedPrefix(low, high));
  }
  size_t at = CountSharedBytes(low, high);
  int distance = 0;  // Between the bounds' first `at` bytes, as numbers.
  for (const size_t length : rule.values) {
    if (length == 0) break;
    for (; at < length; ++at) {
      distance = distance * 256 + PaddedByte(high, at) - PaddedByte(low, at);
      if (distance > kMaxSteps) return true;
    }
    // A key below `high` can still have its prefix: if `high` goes on past it,
    // or if padding a shorter key gives the zeros that `high` ends in.
    const bool reaches_high = high.size() > length || high.back() == 0;
    const int count = distance + (reaches_high ? 1 : 0);
    if (count > kMaxSteps) return true;
    if (!MayContainAnyStep(prefixes, low, length, count)) return false;
  }
  return true;
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_SCANS_QUERIES_H_
