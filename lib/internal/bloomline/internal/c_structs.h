#ifndef BLOOMLINE_INTERNAL_C_STRUCTS_H_
#define BLOOMLINE_INTERNAL_C_STRUCTS_H_

// The C structs that start with their size, in every library of ours.

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "bloomline/status.h"

namespace bloomline::internal {

template <typename Struct>
void InitStruct(Struct* value, size_t struct_size) {
  if (value == nullptr || struct_size < sizeof(value->struct_size)) return;
  std::memset(value, 0, struct_size);
  value->struct_size = struct_size;
}

// A struct that has grown passes its `first_size`, which older callers still
// have, and touches no field beyond the size that the caller gave.
template <typename Struct>
bool IsInitialised(const Struct& value, size_t first_size = sizeof(Struct)) {
  constexpr size_t kMaxStructSize = 4096;
  return value.struct_size >= first_size && value.struct_size <= kMaxStructSize;
}

// Copies the fields that the caller's initialised `*out` has room for.
template <typename Struct>
void CopyOut(Struct value, Struct* out) {
  value.struct_size = out->struct_size;
  std::memcpy(out, &value, std::min<size_t>(sizeof(value), out->struct_size));
}

inline constexpr Status kNotInitialised(
    Status::Code::kInvalidArgument,
    "options needs its init call, with its size");

inline constexpr Status kNewerOption(Status::Code::kUnsupported,
                                     "an option is newer than this release");

// A newer caller's options may be longer, but must ask for nothing new.
template <typename Options>
Status CheckOptions(const Options& options) {
  if (!IsInitialised(options)) return kNotInitialised;
  const auto* bytes = reinterpret_cast<const char*>(&options);
  if (std::any_of(bytes + sizeof(options), bytes + options.struct_size,
                  [](char byte) { return byte != 0; })) {
    return kNewerOption;
  }
  return {};
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_C_STRUCTS_H_
