#ifndef BLOOMLINE_BENCH_BLOCKED_CONTENDERS_H_
#define BLOOMLINE_BENCH_BLOCKED_CONTENDERS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "blocked/contender.h"
#include "bloomline/filter_options.h"

namespace bloomline::bench {

// At kContenderRate. Throws if the filter cannot be made.
std::unique_ptr<Contender> NewBloomline(FilterKind kind, uint64_t keys);

// Our blocked filter, then the peers that this build and CPU have.
std::vector<std::unique_ptr<Contender>> NewContenders(uint64_t keys);

// A window on an endless list of distinct keys, so that a run need not hold
// all of its own.
class KeyWindow {
 public:
  // `key_size` is at least 8.
  KeyWindow(size_t capacity, size_t key_size, uint64_t seed);

  // Valid until the next call. `count` is at most the capacity.
  KeySpan MoveTo(uint64_t first, size_t count);

 private:
  size_t key_size_;
  uint64_t seed_;
  std::string bytes_;
  std::vector<std::string_view> keys_;
  std::vector<uint64_t> hashes_;
  std::unique_ptr<bool[]> answers_;
};

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_BLOCKED_CONTENDERS_H_
