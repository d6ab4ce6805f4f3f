#ifndef BLOOMLINE_ROCKSDB_SRC_SAMPLE_WINDOW_H_
#define BLOOMLINE_ROCKSDB_SRC_SAMPLE_WINDOW_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "key_order.h"
#include "sampler.h"

namespace bloomline::internal {

enum class Run { kUpper, kLast };

// One family's samples, sorted so that they can be counted by key range.
class FamilySamples {
 public:
  // The index of the first sample that is not before `key` (LowerBound), or
  // that is after it (UpperBound).
  size_t LowerBound(std::string_view key, KeyOrder order) const;
  size_t UpperBound(std::string_view key, KeyOrder order) const;

  double MissesBetween(size_t begin, size_t end, Run run) const;

  // The misses of samples that belong to no key range, because the key was too
  // long to keep or the keys cannot be compared.
  double UnplacedMisses(Run run) const;

 private:
  friend class SampleWindow;

  struct Placed {
    std::string_view key;
    Misses misses;  // Once sorted, the sum up to and including this one.
  };

  void Sort(KeyOrder order);

  std::vector<Placed> placed_;
  Misses unplaced_;
  std::once_flag sorted_;
};

// A snapshot of a Sampler's recent samples. Thread-safe.
class SampleWindow {
 public:
  explicit SampleWindow(Sampler& sampler);

  double size() const { return size_; }

  // Sampler::count() at that moment.
  uint64_t count() const { return count_; }

  // The samples of one source. They are sorted on first use, not in the
  // constructor, because a comparator is safe to call only while its database
  // is open.
  const FamilySamples& Of(uint32_t source, KeyOrder order);

 private:
  const uint64_t count_;
  const std::vector<std::shared_ptr<const SampleBatch>> batches_;
  double size_ = 0;
  std::map<uint32_t, FamilySamples> families_;
  const FamilySamples none_;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SAMPLE_WINDOW_H_
