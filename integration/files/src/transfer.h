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

#include "atomic_file.h"
#include "bloomline/filter.h"
#include "bloomline/filter_origin.h"
#include "input_file.h"

namespace bloomline::internal {

using Saver = std::function<Status(const Filter::Sink&)>;
using Loader = std::function<Status(const Filter::Source&, uint64_t size)>;
using Opener = std::function<Status(std::string_view bytes,
                                    const std::shared_ptr<const void>& owner)>;

// Writes the `size` bytes that `save` gives.
Status WriteFile(AtomicFile* file, bool lz4, uint64_t size, const Saver& save);

// Gives `load` the file's content, unpacked if it is an LZ4 frame.
Status StreamFile(const InputFile& file, uint64_t max_bytes,
                  const Loader& load);

enum class ReadMode { kLoad, kOpen, kMap };

// Makes a filter, whether it is C's or C++'s.
struct Receiver {
  Loader load;
  Opener open;  // Only for a container that is not compressed.
  // Of the filter that one of those has made.
  std::function<KnownVersion*(uint64_t file_id)> known_version;
};

Status ReadFile(const std::string& path, ReadMode mode, uint64_t max_bytes,
                const Receiver& receiver, bool* lz4);

inline constexpr Status kOutOfMemory(Status::Code::kOutOfMemory,
                                     "out of memory");

template <typename Call>
Status WithoutThrowing(const Call& call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return kOutOfMemory;
  }
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_FILES_SRC_TRANSFER_H_
