#include "blocked/contenders.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "bloomline/filter.h"
#include "bloomline/hash.h"
#include "support/random.h"

namespace bloomline::bench {
namespace {

class OurContender final : public Contender {
 public:
  OurContender(FilterKind kind, uint64_t keys) {
    Check(Filter::Create({kind, keys, kContenderRate, UINT64_MAX}, &filter_));
  }

  const char* name() const override { return "Bloomline"; }
  uint64_t bytes() const override { return filter_.Stats().bytes; }

  void Add(Calls calls, KeySpan span) override {
    switch (calls) {
      case Calls::kKeys:
        for (size_t i = 0; i < span.count; ++i)
          Check(filter_.Add(span.keys[i]));
        return;
      case Calls::kHashes:
        for (size_t i = 0; i < span.count; ++i) {
          Check(filter_.AddHash(span.hashes[i]));
        }
        return;
      case Calls::kKeyBatches:
        return Check(filter_.AddBatch(span.keys, span.count));
      case Calls::kHashBatches:
        return Check(filter_.AddHashBatch(span.hashes, span.count));
    }
  }

  void Probe(Calls calls, KeySpan span) const override {
    switch (calls) {
      case Calls::kKeys:
        for (size_t i = 0; i < span.count; ++i) {
          span.answers[i] = filter_.MayContain(span.keys[i]);
        }
        return;
      case Calls::kHashes:
        for (size_t i = 0; i < span.count; ++i) {
          span.answers[i] = filter_.MayContainHash(span.hashes[i]);
        }
        return;
      case Calls::kKeyBatches:
        return filter_.MayContainBatch(span.keys, span.count, span.answers);
      case Calls::kHashBatches:
        return filter_.MayContainHashBatch(span.hashes, span.count,
                                           span.answers);
    }
  }

 private:
  static void Check(Status status) {
    if (!status.ok()) throw std::runtime_error(status.message());
  }

  Filter filter_;
};

}  // namespace

std::unique_ptr<Contender> NewBloomline(FilterKind kind, uint64_t keys) {
  return std::make_unique<OurContender>(kind, keys);
}

std::vector<std::unique_ptr<Contender>> NewContenders(uint64_t keys) {
  std::vector<std::unique_ptr<Contender>> all;
  all.push_back(NewBloomline(FilterKind::kBlocked, keys));
#if BLOOMLINE_BENCH_HAS_BOOST
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) {
    return all;
  }
#endif
  all.push_back(NewBoostBlock(all[0]->bytes()));
  all.push_back(NewBoostMultiblock(keys));
#endif
  return all;
}

KeyWindow::KeyWindow(size_t capacity, size_t key_size, uint64_t seed)
    : key_size_(key_size),
      seed_(seed),
      bytes_(capacity * key_size, '.'),
      hashes_(capacity),
      answers_(std::make_unique<bool[]>(capacity)) {
  for (size_t i = 0; i < capacity; ++i) {
    keys_.emplace_back(&bytes_[i * key_size], key_size);
  }
}

KeySpan KeyWindow::MoveTo(uint64_t first, size_t count) {
  const uint64_t start = Random(seed_).Next() + first;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t number = Random(start + i).Next();  // One to one.
    std::memcpy(&bytes_[i * key_size_], &number, sizeof(number));
  }
  std::transform(keys_.data(), keys_.data() + count, hashes_.data(), Hash);
  return {keys_.data(), hashes_.data(), answers_.get(), count};
}

}  // namespace bloomline::bench
