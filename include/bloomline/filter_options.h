#ifndef BLOOMLINE_FILTER_OPTIONS_H_
#define BLOOMLINE_FILTER_OPTIONS_H_

#include <cstdint>

#include "bloomline/sizing.h"

// The plain values that go into and come out of a Filter.
namespace bloomline {

// The numbers are stored in containers and never change.
enum class FilterKind : uint8_t {
  kBlocked = 1,     // One cache line per key: the fastest.
  kConcurrent = 2,  // The same bits, with lock-free adds beside probes.
  kClassic = 3,     // The textbook filter, bit for bit as Guava builds it.
  kCounting = 4,    // Can remove keys, in four times the memory.
  kScalable = 5,    // Grows past its capacity and stays under its rate.
  kFrozen = 6,      // A read-only filter block: see Filter::OpenBlock().
};

// Filter::Save() writes these, and Filter::Load() reads them.
enum class FilterFormat : uint8_t {
  // Versioned and checksummed, for every kind. It is never compressed: wrap all
  // of it in a standard LZ4 frame that states its content size.
  kContainer = 0,
  // That of Guava's BloomFilter.writeTo(), for kClassic. It has no checksum.
  kGuava = 1,
};

inline constexpr uint64_t kDefaultMaxFilterBytes = uint64_t{4} << 30;

struct FilterOptions {
  FilterKind kind = FilterKind::kBlocked;

  // The distinct keys up to which `rate` holds. kScalable starts with this.
  // Always set it: zero counts as one.
  uint64_t capacity = 0;

  // From 1e-9 to 0.9. kClassic ends at 0.5, and kScalable begins at 1e-6.
  // As in Guava, a kClassic filter of m bits can miss it by about 1 / m.
  double rate = 0.01;

  // A larger filter is refused, and kScalable stops growing here.
  uint64_t max_bytes = kDefaultMaxFilterBytes;
};

struct LoadOptions {
  FilterFormat format = FilterFormat::kContainer;

  // As in FilterOptions. It is checked before any memory is set aside.
  uint64_t max_bytes = kDefaultMaxFilterBytes;

  // Saves a pass over the bytes, but damage can then lose keys unnoticed. The
  // header is checked in either case.
  bool skip_checksum = false;
};

struct FilterStats {
  FilterKind kind = FilterKind::kFrozen;
  Layout layout = Layout::kBloom;  // Of kFrozen; otherwise ignore it.
  uint32_t probes = 0;             // Bits tested for a key, in the last stage.
  uint32_t stages = 0;             // Only kScalable has more than one.
  uint64_t bytes = 0;              // Memory, without a small fixed overhead.
  uint64_t capacity = 0;           // Of all stages.
  double target_rate = 1;

  // The share of bits or counters that are set; zero for Layout::kCompact.
  double fill = 0;
  uint64_t estimated_keys = 0;  // Distinct ones.
  double rate = 1;              // The present false-positive rate.

  // It holds a tenth more than its capacity, and `rate` is above the target. No
  // key is lost, but it is time to build a larger filter.
  bool saturated = false;
};

}  // namespace bloomline

#endif  // BLOOMLINE_FILTER_OPTIONS_H_
