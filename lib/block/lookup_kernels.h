#ifndef BLOOMLINE_LIB_BLOCK_LOOKUP_KERNELS_H_
#define BLOOMLINE_LIB_BLOCK_LOOKUP_KERNELS_H_

#include <cstdint>
#include <string_view>

#include "block/view.h"
#include "bloomline/internal/key_hash.h"
#include "primitives/target.h"

BLOOMLINE_BEGIN_KERNELS
namespace bloomline::internal {

// Makes the lookups of a key and of a hash from `Kernel::LookUp(view, hash)`.
template <typename Kernel>
struct SingleLookups {
  static bool Hash(const View& view, uint64_t hash) noexcept {
    return Kernel::LookUp(view, hash);
  }

  BLOOMLINE_KERNEL static bool Key(const View& view,
                                   std::string_view key) noexcept {
    return IsShort(key) ? Kernel::LookUp(view, HashKey(key))
                        : LongKey(view, key);
  }

  BLOOMLINE_KERNEL __attribute__((noinline)) static bool LongKey(
      const View& view, std::string_view key) noexcept {
    return Kernel::LookUp(view, HashKey(key));
  }
};

// `Kernel::LookUpBatch()` is a template over the kind of keys.
template <typename Kernel>
constexpr BlockLookups LookupsOf() {
  return {{SingleLookups<Kernel>::Key, SingleLookups<Kernel>::Hash,
           Kernel::LookUpBatch, Kernel::LookUpBatch},
          Kernel::LookUpBatch};
}

}  // namespace bloomline::internal
BLOOMLINE_END_KERNELS

#endif  // BLOOMLINE_LIB_BLOCK_LOOKUP_KERNELS_H_
