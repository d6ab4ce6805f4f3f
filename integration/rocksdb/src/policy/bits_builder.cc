#include "policy/bits_builder.h"

#include <rocksdb/env.h>

#include <algorithm>
#include <limits>
#include <new>
#include <utility>

#include "bloomline/hash.h"
#include "bloomline/internal/key_hash.h"
#include "bloomline/internal/stored_hashes.h"
#include "bloomline/reader.h"
#include "memory/size_class.h"

namespace bloomline::internal {
namespace {

// Our reader and RocksDB's both take this block as "always maybe".
constexpr char kAlwaysMaybe[6] = {};

// RocksDB keeps a block's length, with its 5-byte trailer, in 32 bits.
constexpr size_t kMaxBlockSize = std::numeric_limits<uint32_t>::max() - 5;

constexpr size_t kKeysPerChargeUpdate = 4096;

// The largest filter block that takes no more memory than one of `bytes`.
size_t LargestBlockInSizeClass(size_t bytes) noexcept {
  // RocksDB reads a block together with its compression type and checksum.
  constexpr size_t kTrailerBytes = 5;
  return SizeClassOf(bytes + kTrailerBytes) - kTrailerBytes;
}

rocksdb::Status Corruption(const char* message) noexcept try {
  return rocksdb::Status::Corruption("Bloomline", message);
} catch (const std::bad_alloc&) {
  return rocksdb::Status::Corruption();
}

bool MatchesAll(const Reader& reader, const Builder& builder) {
  bool all = true;
  StoredHashes::ForEachRun(builder, [&](const uint64_t* hashes, size_t count) {
    constexpr size_t kProbesAtOnce = 256;
    bool answers[kProbesAtOnce];
    for (size_t start = 0; start < count; start += kProbesAtOnce) {
      const size_t size = std::min(kProbesAtOnce, count - start);
      reader.MayContainHashBatch(hashes + start, size, answers);
      all &= std::find(answers, answers + size, false) == answers + size;
    }
  });
  return all;
}

}  // namespace

BitsBuilder::BitsBuilder(const rocksdb::FilterBuildingContext& context,
                         const Sizing& sizing, const Sizing& partition_sizing,
                         const NamedTransform* transform,
                         std::shared_ptr<BuildTally> tally)
    : sizing_(sizing),
      partition_sizing_(partition_sizing),
      transform_(transform),
      transform_id_(transform ? transform->id : 0),
      level_(context.level_at_creation),
      detect_corruption_(
          context.table_options.detect_filter_construct_corruption),
      fills_size_class_(context.table_options.optimize_filters_for_memory),
      carry_prefixes_(!BLOOMLINE_ROCKSDB_SINCE(9, 5) &&
                      context.table_options.partition_filters &&
                      !context.table_options.whole_key_filtering),
      only_hashes_keys_(!transform && !carry_prefixes_),
      log_(context.info_log),
      tally_(std::move(tally)),
      builder_(sizing, transform_id_),
      charge_(CacheCharge::ForConstruction(context.table_options)) {
  tally_->AddLevel(level_);
}

inline uint64_t BitsBuilder::HashOf(const rocksdb::Slice& key) noexcept {
  return transform_ ? HashOfTransformed(key) : Hash(key.ToStringView());
}

__attribute__((noinline)) uint64_t BitsBuilder::HashOfTransformed(
    const rocksdb::Slice& key) noexcept {
  try {
    return transform_->Hash(key.ToStringView(), &scratch_);
  } catch (...) {
    transform_failed_ = true;
    return 0;
  }
}

inline void BitsBuilder::Store(uint64_t hash) noexcept {
  const size_t entries = entries_.load(std::memory_order_relaxed);
  stage_[entries % stage_.size()] = hash;
  entries_.store(entries + 1, std::memory_order_relaxed);
  if ((entries + 1) % stage_.size() == 0) PassOnFullStage();
}

__attribute__((noinline)) void BitsBuilder::PassOnFullStage() noexcept {
  builder_.AddHashBatch(stage_.data(), stage_.size());
  if (EstimateEntriesAdded() % kKeysPerChargeUpdate == 0) UpdateCharge();
}

__attribute__((flatten)) void BitsBuilder::AddKey(const rocksdb::Slice& key) {
  if (!IsShort(key.ToStringView()) || !only_hashes_keys_) {
    return AddUncommonKey(key);
  }
  const uint64_t hash = HashKey(key.ToStringView());
  if (hash == last_key_) return;
  last_key_ = hash;
  Store(hash);
}

__attribute__((noinline)) void BitsBuilder::AddUncommonKey(
    const rocksdb::Slice& key) noexcept {
  const uint64_t hash = HashOf(key);
  if (hash == last_key_) return;
  key_before_last_ = std::exchange(last_key_, hash);
  Store(hash);
}

#if BLOOMLINE_ROCKSDB_HAS_ALT_KEYS
void BitsBuilder::AddKeyAndAlt(const rocksdb::Slice& key,
                               const rocksdb::Slice& alt) {
  const auto is_new = [this](uint64_t hash) {
    return hash != last_key_ && hash != last_alt_;
  };
  const uint64_t key_hash = HashOf(key);
  const uint64_t alt_hash = HashOf(alt);
  if (is_new(alt_hash) && alt_hash != key_hash) Store(alt_hash);
  if (is_new(key_hash)) Store(key_hash);
  last_key_ = key_hash;
  last_alt_ = alt_hash;
}
#endif

size_t BitsBuilder::EstimateEntriesAdded() {
  return entries_.load(std::memory_order_relaxed);
}

rocksdb::Slice BitsBuilder::Finish(std::unique_ptr<const char[]>* owner) {
  return Finish(owner, nullptr);
}

rocksdb::Slice BitsBuilder::Finish(std::unique_ptr<const char[]>* owner,
                                   rocksdb::Status* status) {
  if (status != nullptr) *status = rocksdb::Status::OK();
  unverified_.Reset();
  if (carry_prefixes_) CarryPrefixes();
  const size_t entries = EstimateEntriesAdded();
  if (entries == 0) return {};
  builder_.AddHashBatch(stage_.data(), entries % stage_.size());

  size_t size = 0;
  const Status written = WriteBlock(owner, &size);
  if (written.ok()) finished_bytes_ += size;
  StartNextBlock(/*keep_hashes=*/written.ok() && detect_corruption_);
  if (written.ok()) {
    tally_->CountFilter(level_, entries, size, sizing_.rate());
    return {owner->get(), size};
  }

  ReportFailure(written);
  if (status != nullptr && written.code() == Status::Code::kCorruption) {
    *status = Corruption(written.message());
  }
  return {kAlwaysMaybe, sizeof(kAlwaysMaybe)};
}

// SeekForPrev can look for a partition's last prefix in the next partition.
// Before 9.5, RocksDB adds the prefix there only under whole_key_filtering, and
// misses rows otherwise, so we add it ourselves. RocksDB may already have given
// us the following prefix when it ends a partition, so we carry over the last
// two.
void BitsBuilder::CarryPrefixes() noexcept {
  for (const std::optional<uint64_t>& hash : carried_prefixes_) {
    if (hash && hash != key_before_last_ && hash != last_key_) Store(*hash);
  }
  carried_prefixes_ = {key_before_last_, last_key_};
}

Status BitsBuilder::WriteBlock(std::unique_ptr<const char[]>* owner,
                               size_t* size) {
  if (transform_failed_) {
    return {Status::Code::kInvalidArgument, "the key transform threw"};
  }
  const size_t peak_bytes = finished_bytes_ + StoredHashes::PeakBytes(builder_);
  charge_.Set(peak_bytes);
  Status status = StoredHashes::Prepare(
      builder_, fills_size_class_ ? LargestBlockInSizeClass : nullptr, size);
  if (!status.ok()) return status;
  if (*size > kMaxBlockSize) {
    return {Status::Code::kLimitExceeded,
            "it would take 4 GiB or more: set partition_filters"};
  }

  charge_.Set(peak_bytes + *size);
  std::unique_ptr<char[]> buffer(new (std::nothrow) char[*size]);
  if (buffer == nullptr) return {Status::Code::kOutOfMemory, "out of memory"};
  status = StoredHashes::FinishAndKeep(builder_, buffer.get(), *size, size);
  if (!status.ok()) return status;
  if (detect_corruption_ && !StoredHashes::Intact(builder_)) {
    return {Status::Code::kCorruption, "the keys' hashes changed in memory"};
  }
  *owner = std::move(buffer);
  return {};
}

void BitsBuilder::ReportFailure(const Status& failure) noexcept {
  tally_->CountFailure(level_);
  // One line for the file is enough, as it may have thousands of partitions.
  if (std::exchange(has_logged_failure_, true)) return;
  try {
    rocksdb::Log(rocksdb::WARN_LEVEL, log_,
                 "Bloomline could not build a filter for level %d: %s", level_,
                 failure.message());
  } catch (const std::bad_alloc&) {
    // The log line is lost, but the failure has been counted.
  }
}

void BitsBuilder::StartNextBlock(bool keep_hashes) {
  if (keep_hashes) unverified_ = std::move(builder_);
  builder_ = Builder(sizing_, transform_id_);
  entries_.store(0, std::memory_order_relaxed);
  last_key_.reset();
  key_before_last_.reset();
  last_alt_.reset();
  // A failed transform may have dropped a prefix that the next partition needs,
  // so that partition must fail too.
  transform_failed_ = transform_failed_ && carry_prefixes_;
  UpdateCharge();
}

__attribute__((noinline)) void BitsBuilder::UpdateCharge() {
  charge_.Set(finished_bytes_ + StoredHashes::HeldBytes(builder_) +
              StoredHashes::HeldBytes(unverified_));
}

rocksdb::Status BitsBuilder::MaybePostVerify(const rocksdb::Slice& block) {
  if (unverified_.key_count() == 0) return rocksdb::Status::OK();
  Reader reader;
  const bool sound =
      Reader::Open(block.ToStringView(), &reader, transform_id_).ok() &&
      MatchesAll(reader, unverified_);
  unverified_.Reset();
  UpdateCharge();
  return sound ? rocksdb::Status::OK()
               : Corruption("a new filter does not match its own keys");
}

size_t BitsBuilder::ApproximateNumEntries(size_t bytes) {
  return partition_sizing_.EstimateKeys(bytes);
}

#if BLOOMLINE_ROCKSDB_HAS_SPACE_ESTIMATES
size_t BitsBuilder::CalculateSpace(size_t entries) {
  return sizing_.EstimateBytes(entries);
}

double BitsBuilder::EstimatedFpRate(size_t entries, size_t bytes) {
  if (entries == 0) return 0;
  const double bits_per_key =
      std::min(8 * static_cast<double>(bytes) / static_cast<double>(entries),
               Sizing::kMaxBitsPerKey);
  Sizing sizing;
  return Sizing::ForBitsPerKey(sizing_.layout(), bits_per_key, &sizing).ok()
             ? sizing.rate()
             : 1;
}
#endif

}  // namespace bloomline::internal
