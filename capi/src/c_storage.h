#ifndef BLOOMLINE_CAPI_C_STORAGE_H_
#define BLOOMLINE_CAPI_C_STORAGE_H_

// Keeps a C++ value in the opaque bytes of a C union that the caller owns.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>

#include "bloomline/bloomline.h"
#include "bloomline/sizing.h"

namespace bloomline::capi {

// Follows the value, and tells it from bytes that the caller only zeroed.
inline constexpr uint32_t kFilled = 0x4c4d4c42;

template <typename Value, typename Storage>
void Store(const Value& value, Storage* storage) {
  static_assert(std::is_trivially_copyable_v<Value>, "C copies it as bytes");
  static_assert(sizeof(Value) + sizeof(kFilled) <= sizeof(Storage) &&
                    alignof(Value) <= alignof(Storage),
                "the ABI fixes the room for this value");
  new (storage->opaque) Value(value);
  std::memcpy(storage->opaque + sizeof(Value), &kFilled, sizeof(kFilled));
}

// Returns null unless Store() has filled `storage`.
template <typename Value, typename Storage>
const Value* Stored(const Storage* storage) {
  if (storage == nullptr) return nullptr;
  uint32_t mark = 0;
  std::memcpy(&mark, storage->opaque + sizeof(Value), sizeof(mark));
  return mark == kFilled ? reinterpret_cast<const Value*>(storage->opaque)
                         : nullptr;
}

inline Sizing SizingOf(const bloomline_sizing* storage) {
  const auto* sizing = Stored<Sizing>(storage);
  return sizing != nullptr ? *sizing : Sizing();
}

}  // namespace bloomline::capi

#endif  // BLOOMLINE_CAPI_C_STORAGE_H_
