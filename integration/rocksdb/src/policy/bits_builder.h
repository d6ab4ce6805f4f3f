#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_BITS_BUILDER_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_BITS_BUILDER_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "bloomline/builder.h"
#include "bloomline/internal/filter_bits.h"
#include "engine/cache_charge.h"
#include "policy/build_tally.h"
#include "policy/key_transform.h"

namespace bloomline::internal {

// Builds the filter of one file, or each of its partitions in turn. No method
// throws: a filter that cannot be built answers "maybe" for every key.
class __attribute__((visibility("hidden"))) BitsBuilder final
    : public rocksdb::FilterBitsBuilder {
 public:
  // `transform` may be null. A partition gets the keys that would fill it under
  // `partition_sizing`.
  BitsBuilder(const rocksdb::FilterBuildingContext& context,
              const Sizing& sizing, const Sizing& partition_sizing,
              const NamedTransform* transform,
              std::shared_ptr<BuildTally> tally);

  void AddKey(const rocksdb::Slice& key) override;
#if BLOOMLINE_ROCKSDB_HAS_ALT_KEYS
  void AddKeyAndAlt(const rocksdb::Slice& key,
                    const rocksdb::Slice& alt) override;
#endif
  size_t EstimateEntriesAdded() override;

  rocksdb::Slice Finish(std::unique_ptr<const char[]>* owner) override;
  rocksdb::Slice Finish(std::unique_ptr<const char[]>* owner,
                        rocksdb::Status* status) override;
  rocksdb::Status MaybePostVerify(const rocksdb::Slice& block) override;

  size_t ApproximateNumEntries(size_t bytes) override;
#if BLOOMLINE_ROCKSDB_HAS_SPACE_ESTIMATES
  size_t CalculateSpace(size_t entries) override;
  double EstimatedFpRate(size_t entries, size_t bytes) override;
#endif

  const Builder& TEST_builder() const { return builder_; }

 private:
  uint64_t HashOf(const rocksdb::Slice& key) noexcept;
  uint64_t HashOfTransformed(const rocksdb::Slice& key) noexcept;
  void AddUncommonKey(const rocksdb::Slice& key) noexcept;
  void Store(uint64_t hash) noexcept;
  void PassOnFullStage() noexcept;
  void CarryPrefixes() noexcept;
  Status WriteBlock(std::unique_ptr<const char[]>* owner, size_t* size);
  void ReportFailure(const Status& failure) noexcept;
  void StartNextBlock(bool keep_hashes);
  void UpdateCharge();

  const Sizing sizing_;
  const Sizing partition_sizing_;
  const NamedTransform* const transform_;
  const uint32_t transform_id_;
  const int level_;
  const bool detect_corruption_;
  const bool fills_size_class_;
  const bool carry_prefixes_;
  const bool only_hashes_keys_;  // Whether AddKey() can use its fast path.
  rocksdb::Logger* const log_;   // May be null.
  const std::shared_ptr<BuildTally> tally_;

  // The block in progress. Hashes collect in `stage_` and go to `builder_` when
  // it is full, which saves a call per key. Other threads may read `entries_`.
  Builder builder_;
  std::array<uint64_t, 128> stage_;
  std::atomic<size_t> entries_{0};
  std::optional<uint64_t> last_key_;
  std::optional<uint64_t> key_before_last_;  // Only if `carry_prefixes_`.
  std::optional<uint64_t> last_alt_;
  bool transform_failed_ = false;
  bool has_logged_failure_ = false;
  std::string scratch_;

  std::array<std::optional<uint64_t>, 2> carried_prefixes_;

  // The hashes of the last block, between Finish() and MaybePostVerify().
  Builder unverified_;

  CacheCharge charge_;
  // The size of the finished partitions. RocksDB keeps them in memory until the
  // file ends, so they stay charged to the block cache.
  size_t finished_bytes_ = 0;
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_BITS_BUILDER_H_
