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

// No struct has grown yet. One that does must go on accepting its first size,
// and touch no field beyond the size that the caller gave.
template <typename Struct>
bool IsInitialised(const Struct& value) {
  constexpr size_t kMaxStructSize = 4096;
  return value.struct_size >= sizeof(value) &&
         value.struct_size <= kMaxStructSize;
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
