#ifndef BLOOMLINE_INTERNAL_KEY_HASH_H_
#define BLOOMLINE_INTERNAL_KEY_HASH_H_

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

#include "bloomline/internal/bits.h"

static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 is frozen only from xxHash 0.8");

namespace bloomline::internal {

// Static, as is all of xxHash here: each instruction set inlines its own copy.
static BLOOMLINE_INLINE uint64_t HashKey(std::string_view key) {
  return XXH3_64bits(key.data(), key.size());
}

// XXH3 needs few registers for a short key and many for a long one. Hot
// functions pass long keys to a separate function, so that a call with a short
// key does not pay to save registers that it never uses.
BLOOMLINE_INLINE bool IsShort(std::string_view key) {
  return __builtin_expect(key.size() <= 32, 1);
}

// Lets one loop serve both keys and hashes.
static BLOOMLINE_INLINE uint64_t HashKey(uint64_t hash) { return hash; }

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_KEY_HASH_H_
