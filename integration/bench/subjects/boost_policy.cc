#include "subjects/boost_policy.h"

#include <stdexcept>

#if BLOOMLINE_BENCH_HAS_BOOST

#include <algorithm>
#include <boost/bloom.hpp>
#include <boost/mp11/algorithm.hpp>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <deque>

#include "bloomline/internal/filter_bits.h"
#include "bloomline/internal/key_hash.h"

namespace bloomline::bench {
namespace {

constexpr size_t kMaxProbes = 12;
constexpr int kBatchSize = 32;

struct AlreadyHashed {
  using is_avalanching = std::true_type;
  size_t operator()(uint64_t hash) const { return hash; }
};

template <size_t kProbes>
using BoostFilter =
    boost::bloom::filter<uint64_t, 1, boost::bloom::block<uint64_t[8], kProbes>,
                         0, AlreadyHashed>;

// Like any table's builder, it holds the hashes until it knows their number.
template <typename Filter>
class BoostBuilder final : public rocksdb::FilterBitsBuilder {
 public:
  explicit BoostBuilder(double bits_per_key) : bits_per_key_(bits_per_key) {}

  void AddKey(const rocksdb::Slice& key) override {
    hashes_.push_back(internal::HashKey(key.ToStringView()));
  }
  size_t EstimateEntriesAdded() override { return hashes_.size(); }

  using FilterBitsBuilder::Finish;
  rocksdb::Slice Finish(std::unique_ptr<const char[]>* owner) override {
    const double bits = bits_per_key_ * static_cast<double>(hashes_.size());
    const Filter filter(hashes_.begin(), hashes_.end(), std::llround(bits));
    hashes_.clear();
    const size_t size = filter.array().size();
    char* const block = new char[size];
    owner->reset(block);
    std::memcpy(block, filter.array().data(), size);
    return {block, size};
  }

  // Only a database calls the rest.
  size_t ApproximateNumEntries(size_t) override { std::abort(); }
#if BLOOMLINE_ROCKSDB_HAS_ALT_KEYS
  void AddKeyAndAlt(const rocksdb::Slice&, const rocksdb::Slice&) override {
    std::abort();
  }
#endif
#if BLOOMLINE_ROCKSDB_HAS_SPACE_ESTIMATES
  size_t CalculateSpace(size_t) override { std::abort(); }
  double EstimatedFpRate(size_t, size_t) override { std::abort(); }
#endif

 private:
  const double bits_per_key_;
  std::deque<uint64_t> hashes_;
};

template <typename Filter>
class BoostReader final : public rocksdb::FilterBitsReader {
 public:
  explicit BoostReader(const rocksdb::Slice& block)
      : filter_(8 * block.size()) {
    std::memcpy(filter_.array().data(), block.data(), block.size());
  }

  bool MayMatch(const rocksdb::Slice& key) override {
    return filter_.may_contain(internal::HashKey(key.ToStringView()));
  }

  void MayMatch(int count, rocksdb::Slice** keys, bool* answers) override {
    if (count <= 0) return;
    uint64_t hashes[kBatchSize];
    for (int i = 0; i < count; ++i) {
      hashes[i] = internal::HashKey(keys[i]->ToStringView());
    }
    filter_.may_contain(hashes, hashes + count,
                        [&](uint64_t, bool answer) { *answers++ = answer; });
  }

 private:
  Filter filter_;
};

template <typename Filter>
class BoostPolicy final : public rocksdb::FilterPolicy {
 public:
  explicit BoostPolicy(double bits_per_key) : bits_per_key_(bits_per_key) {}

  const char* Name() const override { return "boost.bloom"; }
  const char* CompatibilityName() const override { return Name(); }

  rocksdb::FilterBitsBuilder* GetBuilderWithContext(
      const rocksdb::FilterBuildingContext&) const override {
    return new BoostBuilder<Filter>(bits_per_key_);
  }
  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    return new BoostReader<Filter>(block);
  }

 private:
  const double bits_per_key_;
};

}  // namespace

std::shared_ptr<const rocksdb::FilterPolicy> NewBoostPolicy(
    const std::string& spec) {
  char* end = nullptr;
  const double bits = std::strtod(spec.c_str() + kBoostPrefix.size(), &end);
  if (*end != '\0' || !(bits >= 1 && bits <= 30)) {
    throw std::runtime_error("'" + spec + "': bits per key must be 1 to 30");
  }

  // Boost fixes the number of probes at compile time. Take its model's best.
  std::shared_ptr<const rocksdb::FilterPolicy> best;
  double best_rate = 1;
  boost::mp11::mp_for_each<boost::mp11::mp_iota_c<kMaxProbes>>([&](auto index) {
    using Filter = BoostFilter<decltype(index)::value + 1>;
    const double rate = Filter::fpr_for(1'000'000, std::llround(1e6 * bits));
    if (rate >= best_rate) return;
    best_rate = rate;
    best = std::make_shared<BoostPolicy<Filter>>(bits);
  });
  return best;
}

}  // namespace bloomline::bench

#else

namespace bloomline::bench {

std::shared_ptr<const rocksdb::FilterPolicy> NewBoostPolicy(
    const std::string& spec) {
  throw std::runtime_error("'" + spec +
                           "' needs a build with the headers of Boost 1.90 or "
                           "later: see docs/harness.md");
}

}  // namespace bloomline::bench

#endif
