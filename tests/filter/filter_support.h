#ifndef BLOOMLINE_TESTS_FILTER_FILTER_SUPPORT_H_
#define BLOOMLINE_TESTS_FILTER_FILTER_SUPPORT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bloomline/filter.h"
#include "support/catch.h"

namespace bloomline::test {

using Code = Status::Code;

// Tests add keys below this number, and never the ones from it on.
inline constexpr uint64_t kFirstAbsent = uint64_t{1} << 40;

inline FilterKind EachKind() {
  const FilterKind kind = GENERATE(
      FilterKind::kBlocked, FilterKind::kConcurrent, FilterKind::kClassic,
      FilterKind::kCounting, FilterKind::kScalable);
  UNSCOPED_INFO("kind " << static_cast<int>(kind));
  return kind;
}

inline std::string Key(uint64_t number) { return std::to_string(number); }

inline Filter Make(FilterKind kind, uint64_t capacity, double rate = 0.01) {
  Filter filter;
  REQUIRE_OK(Filter::Create({kind, capacity, rate}, &filter));
  return filter;
}

inline void AddKeys(Filter& filter, uint64_t first, uint64_t end) {
  bool ok = true;
  for (uint64_t i = first; i < end; ++i) ok &= filter.Add(Key(i)).ok();
  REQUIRE(ok);
}

inline Filter Filled(FilterKind kind, uint64_t capacity, uint64_t keys,
                     double rate = 0.01) {
  Filter filter = Make(kind, capacity, rate);
  AddKeys(filter, 0, keys);
  return filter;
}

template <typename Prober>
uint64_t Matches(const Prober& prober, uint64_t first, uint64_t end) {
  uint64_t matches = 0;
  for (uint64_t i = first; i < end; ++i) matches += prober.MayContain(Key(i));
  return matches;
}

template <typename Prober>
double MeasuredRate(const Prober& prober, uint64_t probes) {
  return static_cast<double>(
             Matches(prober, kFirstAbsent, kFirstAbsent + probes)) /
         static_cast<double>(probes);
}

inline std::string Saved(const Filter& filter,
                         FilterFormat format = FilterFormat::kContainer) {
  std::string bytes;
  const auto append = [&](std::string_view piece) {
    bytes += piece;
    return Status();
  };
  REQUIRE_OK(filter.Save(append, format));
  return bytes;
}

inline Filter Loaded(std::string_view bytes, const LoadOptions& options = {}) {
  Filter filter;
  REQUIRE_OK(Filter::Load(bytes, options, &filter));
  return filter;
}

// Catch2 would print every byte of both.
inline bool SameBytes(const Filter& a, const Filter& b) {
  return Saved(a) == Saved(b);
}

}  // namespace bloomline::test

#endif  // BLOOMLINE_TESTS_FILTER_FILTER_SUPPORT_H_
