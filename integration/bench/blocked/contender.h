#ifndef BLOOMLINE_BENCH_BLOCKED_CONTENDER_H_
#define BLOOMLINE_BENCH_BLOCKED_CONTENDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

namespace bloomline::bench {

// Which calls a filter is driven through.
enum class Calls { kKeys, kKeyBatches, kHashes, kHashBatches };

// The same keys in both forms, and room for their answers.
struct KeySpan {
  const std::string_view* keys;
  const uint64_t* hashes;
  bool* answers;
  size_t count;
};

// A filter that takes keys one at a time. The loops are its own, so that a
// header-only peer is inlined into them.
class Contender {
 public:
  virtual ~Contender() = default;
  virtual const char* name() const = 0;
  virtual uint64_t bytes() const = 0;
  virtual void Add(Calls calls, KeySpan span) = 0;
  virtual void Probe(Calls calls, KeySpan span) const = 0;
};

// Boost fixes the number of probes at compile time, and with it the rate.
inline constexpr double kContenderRate = 0.01;

// Boost.Bloom's two filters of 64-byte blocks, with our hash: the plain one in
// `bytes`, and the AVX2 one at kContenderRate. On x86 this needs AVX2.
std::unique_ptr<Contender> NewBoostBlock(uint64_t bytes);
std::unique_ptr<Contender> NewBoostMultiblock(uint64_t keys);

}  // namespace bloomline::bench

#endif  // BLOOMLINE_BENCH_BLOCKED_CONTENDER_H_
