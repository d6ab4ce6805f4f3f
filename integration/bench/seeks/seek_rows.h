#ifndef BLOOMLINE_BENCH_SEEKS_SEEK_ROWS_H_
#define BLOOMLINE_BENCH_SEEKS_SEEK_ROWS_H_

#include <string>
#include <vector>

#include "seeks/seek_options.h"
#include "support/random.h"

namespace bloomline::bench {

// The keys of a store, and what its scans ask for.
struct SeekRows {
  // Throws if a file that it needs is missing or too short.
  static SeekRows Make(SeekKeys kind, const SeekOptions& options);

  // One of the prefixes, or a new hash if there are none.
  std::string AnyTarget(Random& random) const;

  std::vector<std::string> keys;      // Sorted and distinct.
  std::vector<std::string> prefixes;  // About half of them have no row.
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_SEEKS_SEEK_ROWS_H_
