// On x86 this file is compiled for AVX2, which is how Boost chooses its code.

#include <sys/mman.h>

#include <boost/bloom.hpp>
#include <cstdlib>
#include <new>

#include "blocked/contender.h"
#include "bloomline/internal/key_hash.h"

namespace bloomline::bench {
namespace {

// Our filter asks for huge pages, so Boost's gets them too.
template <typename Byte>
struct HugePageAllocator {
  using value_type = Byte;

  Byte* allocate(size_t size) {
    constexpr size_t kHugePage = size_t{2} << 20;
    size = internal::DivideRoundingUp(size, kHugePage) * kHugePage;
    void* const bytes = std::aligned_alloc(kHugePage, size);
    if (bytes == nullptr) throw std::bad_alloc();
#if defined(MADV_HUGEPAGE)
    if (size > 2 * kHugePage) madvise(bytes, size, MADV_HUGEPAGE);
#endif
    return static_cast<Byte*>(bytes);
  }
  void deallocate(Byte* bytes, size_t /*size*/) { std::free(bytes); }
};

// Being transparent, it lets one filter take both keys and their hashes.
struct OurHash {
  using is_avalanching = std::true_type;
  using is_transparent = void;
  template <typename Key>
  size_t operator()(Key key) const {
    return internal::HashKey(key);
  }
};

template <typename Subfilter>
class BoostContender final : public Contender {
 public:
  template <typename... Size>
  explicit BoostContender(const char* name, Size... size)
      : name_(name), filter_(size...) {}

  const char* name() const override { return name_; }
  uint64_t bytes() const override { return filter_.array().size(); }

  __attribute__((flatten)) void Add(Calls calls, KeySpan span) override {
    switch (calls) {
      case Calls::kKeys:
        for (size_t i = 0; i < span.count; ++i) filter_.insert(span.keys[i]);
        return;
      case Calls::kHashes:
        for (size_t i = 0; i < span.count; ++i) filter_.insert(span.hashes[i]);
        return;
      case Calls::kKeyBatches:
        return filter_.insert(span.keys, span.keys + span.count);
      case Calls::kHashBatches:
        return filter_.insert(span.hashes, span.hashes + span.count);
    }
  }

  __attribute__((flatten)) void Probe(Calls calls,
                                      KeySpan span) const override {
    bool* out = span.answers;
    const auto record = [&out](const auto&, bool answer) { *out++ = answer; };
    switch (calls) {
      case Calls::kKeys:
        for (size_t i = 0; i < span.count; ++i) {
          out[i] = filter_.may_contain(span.keys[i]);
        }
        return;
      case Calls::kHashes:
        for (size_t i = 0; i < span.count; ++i) {
          out[i] = filter_.may_contain(span.hashes[i]);
        }
        return;
      case Calls::kKeyBatches:
        return filter_.may_contain(span.keys, span.keys + span.count, record);
      case Calls::kHashBatches:
        return filter_.may_contain(span.hashes, span.hashes + span.count,
                                   record);
    }
  }

 private:
  const char* name_;
  boost::bloom::filter<std::string_view, 1, Subfilter, 0, OurHash,
                       HugePageAllocator<unsigned char>>
      filter_;
};

}  // namespace

std::unique_ptr<Contender> NewBoostBlock(uint64_t bytes) {
  using Block = boost::bloom::block<uint64_t[8], 6>;
  return std::make_unique<BoostContender<Block>>("Boost block", 8 * bytes);
}

std::unique_ptr<Contender> NewBoostMultiblock(uint64_t keys) {
  using Multiblock = boost::bloom::fast_multiblock64<8>;
  return std::make_unique<BoostContender<Multiblock>>("Boost multiblock", keys,
                                                      kContenderRate);
}

}  // namespace bloomline::bench
