#ifndef BLOOMLINE_LIB_DISPATCH_TABLE_H_
#define BLOOMLINE_LIB_DISPATCH_TABLE_H_

#include <cstddef>

#include "block/layout.h"
#include "primitives/isa.h"

namespace bloomline::internal {

// This layout can hold any hashes, in a size that is known beforehand. A block
// falls back to it wherever the wanted layout fails or would be larger.
inline constexpr Layout kFallbackLayout = Layout::kBloom;

// The layouts, with the kernels of one instruction set. rows.h fills it.
struct LayoutTable {
  static const LayoutTable kPortable, kNeon, kAvx2, kAvx512;

  // Null for a number that names no layout.
  const BlockLayout* Find(Layout layout) const {
    const auto number = static_cast<size_t>(layout);
    return number < size ? rows[number] : nullptr;
  }

  const BlockLayout* const* rows;
  size_t size;
};

// For sizes and rates, which are the same on every instruction set.
inline const BlockLayout& ModelOf(Layout layout) {
  return *LayoutTable::kPortable.Find(layout);
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_LIB_DISPATCH_TABLE_H_
