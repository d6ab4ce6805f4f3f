#ifndef BLOOMLINE_HASH_H_
#define BLOOMLINE_HASH_H_

#include <cstdint>
#include <string_view>

namespace bloomline {

// The hash behind every call that takes a key: XXH3-64 with seed 0. Compute it
// once per lookup and pass it to the filter of each table.
//
// The calls that take a hash also accept your own. No key is lost whatever the
// values, but the stated rate and size need all 64 bits to look random.
uint64_t Hash(std::string_view key) noexcept;

}  // namespace bloomline

#endif  // BLOOMLINE_HASH_H_
