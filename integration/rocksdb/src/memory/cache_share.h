#ifndef BLOOMLINE_ROCKSDB_SRC_MEMORY_CACHE_SHARE_H_
#define BLOOMLINE_ROCKSDB_SRC_MEMORY_CACHE_SHARE_H_

// Divides a cache between filters and the other blocks, for the fewest reads.
//
// Larger filters send fewer lookups to the index and data blocks, but leave
// those less room, so each lookup that gets there reads more. Take a cache of 8
// MiB, where one lookup in ten finds its key:
//
//   filters   blocks used per lookup   reads per block used   reads per lookup
//   4 MiB     0.1 + 0.14 wasted        1.2                    0.29
//   6 MiB     0.1 + 0.05               1.6                    0.24
//   7.5 MiB   0.1 + 0.03               2.0                    0.26

#include <optional>

#include "memory/block_traffic.h"
#include "memory/waste_curve.h"

namespace bloomline::internal {

// In bytes.
struct CacheRoom {
  double total = 0;    // For filters, indexes and data.
  double most = 0;     // For filters.
  double present = 0;  // The filters' limit until now.
};

// The most bits per key that every filter can keep for under 1% more reads.
// That is insurance: a filter without misses could shrink to nothing, but a
// burst of absent keys would then waste a read for each, until it is reloaded.
double AffordableFloor(const WasteCurve& waste, const BlockDemand& demand,
                       const CacheRoom& room, double present_floor);

// The filters' next limit, in bytes. Empty unless a change would save enough
// reads to be sure of.
std::optional<double> NextFilterBytes(const WasteCurve& waste,
                                      const BlockDemand& demand,
                                      const CacheRoom& room,
                                      bool is_burst = false);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_MEMORY_CACHE_SHARE_H_
