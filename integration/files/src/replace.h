#ifndef BLOOMLINE_FILES_SRC_REPLACE_H_
#define BLOOMLINE_FILES_SRC_REPLACE_H_

// A save, and the rules by which it refuses to lose the old file's content.

#include <cstdint>
#include <functional>

#include "bloomline/files.h"
#include "bloomline/filter_origin.h"
#include "transfer.h"
#include "write_lock.h"

namespace bloomline::internal {

// The filter to save, whether it is C's or C++'s.
struct Replacement {
  uint64_t size;
  Saver save;
  std::function<uint64_t()> count_keys;
  KnownVersion* known_version;  // Of the old file.
};

// With every bit set the estimate is only a lower bound, but then no key is
// answered "absent".
template <typename Stats>
uint64_t KeysHeld(const Stats& stats) {
  return stats.fill == 1 ? UINT64_MAX : stats.estimated_keys;
}

Status ReplaceFile(const WriteLock& lock, const SaveOptions& options,
                   const Replacement& replacement);

// SaveFile() for a caller that already has the lock.
Status SaveLockedFile(const Filter& filter, const WriteLock& lock,
                      const SaveOptions& options);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_REPLACE_H_
