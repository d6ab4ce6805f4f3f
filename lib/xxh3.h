#ifndef BLOOMLINE_LIB_XXH3_H_
#define BLOOMLINE_LIB_XXH3_H_

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

#include "bits.h"

static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 is frozen only from xxHash 0.8");

namespace bloomline::internal {

// Static, as is all of xxHash here: each instruction set inlines its own copy.
static BLOOMLINE_INLINE uint64_t HashKey(std::string_view key) {
  return XXH3_64bits(key.data(), key.size());
}

// Lets one loop serve both keys and hashes.
static BLOOMLINE_INLINE uint64_t HashKey(uint64_t hash) { return hash; }

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_XXH3_H_
