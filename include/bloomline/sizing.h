#ifndef BLOOMLINE_SIZING_H_
#define BLOOMLINE_SIZING_H_

#include <array>
#include <cstdint>

#include "bloomline/status.h"

namespace bloomline {

// The numbers are stored in blocks and never change.
enum class Layout : uint8_t {
  kBloom = 1,    // One cache line per key: the fastest to build and probe.
  kCompact = 2,  // About 30% smaller at the same rate.
};

// Where a table lies among the sorted runs of an LSM tree.
enum class SortedRun {
  kUpper,  // Above the last run, so among the few keys that most lookups pass.
  kLast,   // In the last run, or in an unknown one.
};

// Not API: it stands here so that a Sizing is a plain value.
namespace internal {

class BlockPlan;
struct Setting;

// Each layout gives these its own meaning. They are integers, so that an equal
// recipe gives equal bytes on every machine.
using Parameters = std::array<uint32_t, 2>;

struct Recipe {
  Layout layout;
  Parameters parameters;
  Parameters fallback;  // For the layout that serves where that one cannot.
};

}  // namespace internal

// A layout, and how much memory it spends per key. A small immutable value:
// making one evaluates the rate model, so make it once and copy it.
//
// "Rate" is the false-positive rate: the share of absent keys that a filter
// answers with "maybe".
class Sizing {
 public:
  static constexpr double kMinBitsPerKey = 1;
  static constexpr double kMaxBitsPerKey = 64;
  static constexpr double kMinRate = 1e-9;
  static constexpr double kMaxRate = 0.9;

  // Layout::kBloom at 10 bits per key.
  Sizing() noexcept;

  // The lowest rate that `layout` reaches in `bits_per_key`, which may be
  // fractional. A block rounds that up to 64 bytes, and adds its footer. Unlike
  // the number in a RocksDB policy string, this is the memory that is spent.
  static Status ForBitsPerKey(Layout layout, double bits_per_key,
                              Sizing* sizing) noexcept;

  // The least memory in which `layout` reaches `rate`.
  static Status ForRate(Layout layout, double rate, Sizing* sizing) noexcept;

  // The per-level rule, with this sizing as the target. The last run gets
  // Layout::kCompact at the target's rate. Upper runs get it in the memory that
  // Layout::kBloom needs for that rate, which buys a far lower one. So no table
  // is larger than under Layout::kBloom, wherever it later moves.
  Sizing ForRun(SortedRun run) const noexcept;

  // What to expect of a large filter. A builder for Layout::kCompact writes
  // Layout::kBloom instead where that is smaller.
  Layout layout() const noexcept { return recipe_.layout; }
  double rate() const noexcept { return rate_; }
  double bits_per_key() const noexcept { return bits_per_key_; }

  // The size of a block of `keys` keys: exact for Layout::kBloom, and a
  // slightly high estimate for Layout::kCompact. Takes constant time.
  uint64_t EstimateBytes(uint64_t keys) const noexcept;

  // The most keys whose EstimateBytes() is at most `bytes`.
  uint64_t EstimateKeys(uint64_t bytes) const noexcept;

 private:
  friend class internal::BlockPlan;

  enum class Spend { kLeast, kAsMuchAsFallback };

  Sizing(Layout layout, const internal::Setting& fallback, double max_rate,
         Spend spend) noexcept;

  internal::Recipe recipe_;
  uint32_t fallback_millibits_;
  bool fills_memory_;
  double rate_;
  double bits_per_key_;
};

}  // namespace bloomline

#endif  // BLOOMLINE_SIZING_H_
