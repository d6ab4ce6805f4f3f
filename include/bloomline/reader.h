#ifndef BLOOMLINE_READER_H_
#define BLOOMLINE_READER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "bloomline/sizing.h"
#include "bloomline/status.h"

namespace bloomline {

// Not API: it stands here so that a Reader needs no allocation and a probe
// costs one call.
namespace internal {

struct View;

struct Lookups {
  bool (*key)(const View&, std::string_view) noexcept;
  bool (*hash)(const View&, uint64_t) noexcept;
  void (*keys)(const View&, const std::string_view*, size_t, bool*) noexcept;
  void (*hashes)(const View&, const uint64_t*, size_t, bool*) noexcept;
};

struct View {
  const Lookups* lookups;
  const uint8_t* bytes;
  size_t size;
  alignas(8) unsigned char state[32];  // Only `lookups` can read it.
};

}  // namespace internal

struct BlockInfo {
  int format_version = 0;
  Layout layout = Layout::kBloom;
  uint64_t key_count = 0;
  size_t size = 0;           // In bytes, with the footer.
  double expected_rate = 1;  // For hashes that look random.
};

// Answers "absent" (false) or "maybe" (true) from a filter block whose bytes it
// borrows. It is trivially copyable, and any number of threads may share one.
class Reader {
 public:
  // A reader without a block: it answers "maybe" for every key.
  Reader() noexcept;

  // Checks the block's footer and length in constant time, after which no probe
  // can fail or read outside `block`. On failure `*reader` has no block.
  //
  // `block` must outlive the reader. Any alignment works; at 64 bytes,
  // Layout::kBloom reads one cache line per key.
  //
  // Damage before the footer is not noticed and can lose keys: store the block
  // under a checksum.
  static Status Open(std::string_view block, Reader* reader,
                     uint32_t key_transform = 0) noexcept;

  bool MayContain(std::string_view key) const noexcept {
    return view_.lookups->key(view_, key);
  }
  bool MayContainHash(uint64_t hash) const noexcept {
    return view_.lookups->hash(view_, hash);
  }

  // These write `count` answers, and overlap the keys' cache misses.
  void MayContainBatch(const std::string_view* keys, size_t count,
                       bool* answers) const noexcept {
    view_.lookups->keys(view_, keys, count, answers);
  }
  void MayContainHashBatch(const uint64_t* hashes, size_t count,
                           bool* answers) const noexcept {
    view_.lookups->hashes(view_, hashes, count, answers);
  }

  // Evaluates the rate model, so keep it off the lookup path. Without a block
  // the result is BlockInfo().
  BlockInfo Info() const noexcept;

 private:
  internal::View view_;
};

}  // namespace bloomline

#endif  // BLOOMLINE_READER_H_
