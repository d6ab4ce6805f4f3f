#ifndef BLOOMLINE_FILTER_ORIGIN_H_
#define BLOOMLINE_FILTER_ORIGIN_H_

// Not part of the API. A filter keeps a number for each file that it was read
// from or saved to, by which the files library tells that a file has changed.

#include <atomic>
#include <cstdint>

#include "bloomline/bloomline.h"
#include "bloomline/filter.h"

namespace bloomline::internal {

using KnownVersion = std::atomic<uint64_t>;

struct FilterOrigin {
  // It starts as zero, and lives as long as the filter. Null if memory has run
  // out, or for a default Filter.
  static KnownVersion* VersionOf(const Filter& filter,
                                 uint64_t file_id) noexcept;
};

}  // namespace bloomline::internal

// The same for libbloomline_files.so, which reaches the core only through C.
extern "C" __attribute__((visibility("default"))) void*
bloomline_internal_file_version(const bloomline_filter* filter,
                                uint64_t file_id);

#endif  // BLOOMLINE_FILTER_ORIGIN_H_
