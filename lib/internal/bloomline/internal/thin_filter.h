#ifndef BLOOMLINE_INTERNAL_THIN_FILTER_H_
#define BLOOMLINE_INTERNAL_THIN_FILTER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "bloomline/reader.h"

namespace bloomline::internal {

// A thinned copy of a block and its reader, in one allocation. It is immutable.
//
// Unlike a block, it can be smaller than one bit plane. It then covers only the
// lowest hashes, and answers "maybe" for the rest. Such a filter saves few
// reads, but its "absent" answers still measure how often lookups miss.
class ThinFilter {
 public:
  struct Deleter {
    void operator()(const ThinFilter* filter) const noexcept;
  };
  using Pointer = std::unique_ptr<const ThinFilter, Deleter>;

  // The copy of `block` with the lowest rate whose size() is at most
  // `most_bytes`, or else the smallest one. Null if `block` does not open, or
  // if memory runs out.
  static Pointer From(std::string_view block, size_t most_bytes) noexcept;

  // The same, starting from this copy.
  Pointer Thinned(size_t most_bytes) const noexcept;

  bool MayContainHash(uint64_t hash) const noexcept {
    return hash > last_hash_ || view_.lookups->hash(view_, hash);
  }
  void MayContainHashBatch(const uint64_t* hashes, size_t count,
                           bool* answers) const noexcept;

  size_t size() const { return view_.size; }
  double rate() const { return rate_; }

  // Whether Thinned() can give a smaller copy.
  bool can_be_thinned() const { return can_be_thinned_; }

  // Empty if the copy covers only some hashes.
  std::string_view block() const;

 private:
  static constexpr uint64_t kAllHashes = ~uint64_t{0};

  static ThinFilter* Allocate(size_t bytes) noexcept;
  Pointer Truncated(size_t most_bytes) const noexcept;
  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(this + 1); }

  View view_;
  uint64_t last_hash_;
  float rate_;
  Layout layout_;
  bool can_be_thinned_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_THIN_FILTER_H_
