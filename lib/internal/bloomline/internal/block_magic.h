#ifndef BLOOMLINE_INTERNAL_BLOCK_MAGIC_H_
#define BLOOMLINE_INTERNAL_BLOCK_MAGIC_H_

#include <string_view>

namespace bloomline::internal {

// Ends every block. RocksDB's own reader takes the zero for "always maybe".
inline constexpr std::string_view kBlockMagic("\0BLML", 5);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_BLOCK_MAGIC_H_
