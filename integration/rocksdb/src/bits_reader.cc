#include "bits_reader.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "bloomline/internal/block_magic.h"
#include "bloomline/internal/filter_bits.h"
#include "bloomline/internal/key_hash.h"
#include "bloomline/reader.h"

namespace bloomline::internal {
namespace {

// The most keys that MultiGet passes at once.
constexpr int kBatchSize = 32;

// RocksDB's reader takes a block this short as "always absent".
constexpr size_t kStockTrailerSize = 5;

// Whether `block` may be one of RocksDB's own ("stock") filters. Our magic
// starts with a zero byte. If that byte is damaged, RocksDB could read our
// block as a Ribbon filter and miss keys, so we check the rest of the magic.
bool MayBeStock(const rocksdb::Slice& block) {
  return block.size() > kStockTrailerSize &&
         !block.ends_with(kBlockMagic.substr(1));
}

// Passes the probes of sampled keys to a budget's Sampler.
class Reporter {
 public:
  explicit Reporter(SampleSink sink) : sink_(sink) {}

  bool Wants(uint64_t hash) const { return sink_.sampler->Wants(hash); }

  __attribute__((noinline)) void Report(const Reader& reader,
                                        const rocksdb::Slice& key,
                                        uint64_t hash, bool may_match) {
    sink_.sampler->Record(sink_.source, key.ToStringView(), hash,
                          may_match ? 0 : MissesPerAbsent(reader));
  }

 private:
  // Only an "absent" answer shows a miss, and false positives hide the others.
  // So each "absent" counts as 1 / (1 - false-positive rate) misses. The rate
  // is slow to compute, so the result is cached.
  float MissesPerAbsent(const Reader& reader) {
    float misses = misses_per_absent_.load(std::memory_order_relaxed);
    if (misses == 0) {
      const double rate = reader.Info().expected_rate;
      misses = rate < 0.9 ? static_cast<float>(1 / (1 - rate)) : 1;
      misses_per_absent_.store(misses, std::memory_order_relaxed);
    }
    return misses;
  }

  const SampleSink sink_;
  std::atomic<float> misses_per_absent_{0};
};

struct PlainHasher {
  uint64_t operator()(const rocksdb::Slice& key) const {
    return HashKey(key.ToStringView());
  }
};

struct TransformingHasher {
  uint64_t operator()(const rocksdb::Slice& key) {
    return transform->Hash(key.ToStringView(), &scratch);
  }

  const NamedTransform* transform;
  std::string scratch;
};

// Hashes the keys itself, to transform them or to sample them. Answers "maybe"
// if the transform throws.
template <bool kTransforms, bool kSamples>
class HashingReader final : public rocksdb::FilterBitsReader {
 public:
  HashingReader(const Reader& reader, const NamedTransform* transform,
                SampleSink sink)
      : reader_(reader), reporter_(sink), transform_(transform) {}

  __attribute__((flatten)) bool MayMatch(const rocksdb::Slice& key) override {
    if (kTransforms || !IsShort(key.ToStringView()))
      return MayMatchUncommon(key);
    return Probe(key, HashKey(key.ToStringView()));
  }

  __attribute__((flatten)) void MayMatch(int count, rocksdb::Slice** keys,
                                         bool* answers) override try {
    auto hasher = NewHasher();
    uint64_t hashes[kBatchSize];
    for (int start = 0; start < count; start += kBatchSize) {
      const int size = std::min(kBatchSize, count - start);
      for (int i = 0; i < size; ++i) hashes[i] = hasher(*keys[start + i]);
      reader_.MayContainHashBatch(hashes, size, answers + start);
      for (int i = 0; kSamples && i < size; ++i) {
        if (!reporter_.Wants(hashes[i])) continue;
        reporter_.Report(reader_, *keys[start + i], hashes[i],
                         answers[start + i]);
      }
    }
  } catch (...) {
    std::fill_n(answers, count, true);
  }

 private:
  auto NewHasher() const {
    if constexpr (kTransforms) {
      return TransformingHasher{transform_, {}};
    } else {
      return PlainHasher();
    }
  }

  __attribute__((noinline)) bool MayMatchUncommon(
      const rocksdb::Slice& key) noexcept try {
    return Probe(key, NewHasher()(key));
  } catch (...) {
    return true;
  }

  bool Probe(const rocksdb::Slice& key, uint64_t hash) {
    if (kSamples && __builtin_expect(reporter_.Wants(hash), 0))
      return ProbeAndReport(key, hash);
    return reader_.MayContainHash(hash);
  }

  __attribute__((noinline)) bool ProbeAndReport(const rocksdb::Slice& key,
                                                uint64_t hash) {
    const bool may_match = reader_.MayContainHash(hash);
    reporter_.Report(reader_, key, hash, may_match);
    return may_match;
  }

  const Reader reader_;
  Reporter reporter_;
  const NamedTransform* const transform_;
};

// Samples the probes of RocksDB's own filters, so that a budget also sees the
// misses in files that were written under a stock policy.
class SamplingStockReader final : public rocksdb::FilterBitsReader {
 public:
  SamplingStockReader(std::unique_ptr<FilterBitsReader> stock, SampleSink sink)
      : stock_(std::move(stock)), reporter_(sink) {}

  bool MayMatch(const rocksdb::Slice& key) override {
    const bool may_match = stock_->MayMatch(key);
    Sample(key, may_match);
    return may_match;
  }

  void MayMatch(int count, rocksdb::Slice** keys, bool* answers) override {
    stock_->MayMatch(count, keys, answers);
    for (int i = 0; i < count; ++i) Sample(*keys[i], answers[i]);
  }

 private:
  void Sample(const rocksdb::Slice& key, bool may_match) {
    const uint64_t hash = PlainHasher()(key);
    if (reporter_.Wants(hash)) reporter_.Report(Reader(), key, hash, may_match);
  }

  const std::unique_ptr<FilterBitsReader> stock_;
  Reporter reporter_;
};

}  // namespace

rocksdb::FilterBitsReader* NewBitsReader(const rocksdb::Slice& block,
                                         const NamedTransform* transform,
                                         const rocksdb::FilterPolicy& stock,
                                         SampleSink sink) noexcept try {
  // If the block does not open, `reader` answers "maybe".
  Reader reader;
  const Status status = Reader::Open(block.ToStringView(), &reader,
                                     transform ? transform->id : 0);
  // A stock filter hashed the keys untransformed, so it would miss keys under a
  // comparator that needs a transform. Use it only if there is no transform.
  if (transform == nullptr && status.code() == Status::Code::kUnknownFormat &&
      MayBeStock(block)) {
    std::unique_ptr<rocksdb::FilterBitsReader> theirs(
        stock.GetFilterBitsReader(block));
    if (sink.sampler == nullptr || theirs == nullptr) return theirs.release();
    return new SamplingStockReader(std::move(theirs), sink);
  }
  if (sink.sampler != nullptr) {
    if (transform != nullptr) {
      return new HashingReader<true, true>(reader, transform, sink);
    }
    return new HashingReader<false, true>(reader, transform, sink);
  }
  if (transform != nullptr && status.ok()) {
    return new HashingReader<true, false>(reader, transform, sink);
  }
  return new HashingReader<false, false>(reader, nullptr, sink);
} catch (const std::bad_alloc&) {
  return nullptr;
}

}  // namespace bloomline::internal
