#ifndef BLOOMLINE_FILES_SRC_TRANSFER_H_
#define BLOOMLINE_FILES_SRC_TRANSFER_H_

// Moves a filter's bytes to and from a file. The C++ and C calls share this,
// and each reaches the core in its own language: libbloomline.so has only C.

#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "bloomline/filter.h"

namespace bloomline::internal {

using Saver = std::function<Status(const Filter::Sink&)>;
using Loader = std::function<Status(const Filter::Source&, uint64_t size)>;
using Opener = std::function<Status(std::string_view bytes,
                                    const std::shared_ptr<const void>& owner)>;

// Replaces the file with the `size` bytes that `save` writes.
Status WriteFile(const std::string& path, bool lz4, uint64_t size,
                 const Saver& save);

// Maps the file for `open` if there is one and the file is not compressed, and
// else streams it to `load`.
Status ReadFile(const std::string& path, uint64_t max_bytes, const Opener& open,
                const Loader& load, bool* lz4);

template <typename Call>
Status WithoutThrowing(const Call& call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return {Status::Code::kOutOfMemory, "out of memory"};
  }
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_TRANSFER_H_
