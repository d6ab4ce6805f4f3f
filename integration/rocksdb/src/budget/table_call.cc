#include "budget/table_call.h"

#include <algorithm>
#include <new>
#include <utility>

#include "engine/stock_policy.h"
#include "policy/bits_reader.h"

namespace bloomline::internal {
namespace {

// RocksDB makes no reader for an empty block.
constexpr std::string_view kStandInBytes = "?";

class StandInReader final : public rocksdb::FilterBitsReader {
 public:
  bool MayMatch(const rocksdb::Slice& key) override {
    TableCall* const call = TableCall::OfThisThread();
    return call == nullptr || call->MayMatch(key);
  }

  void MayMatch(int count, rocksdb::Slice** keys, bool* answers) override {
    TableCall* const call = TableCall::OfThisThread();
    if (call != nullptr) return call->MayMatch(count, keys, answers);
    std::fill_n(answers, count, true);
  }
};

// Estimates what a filter outside the pool wastes in a MultiGet or a Seek,
// where we cannot see what a "maybe" came to. Each "absent" stands for rate /
// (1 - rate) wasted reads.
class CountingReader final : public rocksdb::FilterBitsReader {
 public:
  // `rate` is empty for a stock filter.
  CountingReader(std::unique_ptr<FilterBitsReader> reader,
                 std::optional<double> rate)
      : reader_(std::move(reader)), rate_(rate) {}

  bool MayMatch(const rocksdb::Slice& key) override {
    const bool may_match = reader_->MayMatch(key);
    if (Prober* const prober = CountingProber()) {
      prober->NoteHash(HashKey(key.ToStringView()));
      Count(*prober, 1, may_match ? 0 : 1);
    }
    return may_match;
  }

  void MayMatch(int count, rocksdb::Slice** keys, bool* answers) override {
    reader_->MayMatch(count, keys, answers);
    if (Prober* const prober = CountingProber()) {
      for (int i = 0; i < count; ++i) {
        prober->NoteHashInBatch(HashKey(keys[i]->ToStringView()));
      }
      Count(*prober, count, std::count(answers, answers + count, false));
    }
  }

 private:
  static Prober* CountingProber() {
    TableCall* const call = TableCall::OfThisThread();
    return call != nullptr && call->NoteStoredFilter() ? Prober::OfThisThread()
                                                       : nullptr;
  }

  void Count(Prober& prober, int probes, long absent) {
    constexpr int kSampleOdds = 4;
    double wasted_reads =
        rate_ ? static_cast<double>(absent) * *rate_ / (1 - *rate_) : 0;
    for (; !rate_ && absent > 0; --absent) {
      if (prober.Draw<kSampleOdds>()) wasted_reads += kSampleOdds * Passes();
    }
    prober.other_wasted_reads += static_cast<float>(wasted_reads);
    TableCall::OfThisThread()->table().family().pool().CountProbes(prober,
                                                                   probes);
  }

  // The made-up keys that pass before one fails: rate / (1 - rate) on average.
  int Passes() {
    constexpr int kMostPasses = 16;
    thread_local uint64_t key = 0;
    int passes = 0;
    while (passes < kMostPasses &&
           reader_->MayMatch({reinterpret_cast<char*>(&++key), sizeof(key)})) {
      ++passes;
    }
    return passes;
  }

  const std::unique_ptr<FilterBitsReader> reader_;
  const std::optional<double> rate_;
};

class CallsPolicy final : public ReadOnlyPolicy {
 public:
  const char* Name() const override { return "bloomline.reading"; }

  rocksdb::FilterBitsReader* GetFilterBitsReader(
      const rocksdb::Slice& block) const override {
    if (block.ToStringView() == kStandInBytes) return new StandInReader;
    TableCall* const call = TableCall::OfThisThread();
    return call != nullptr ? call->NewReader(block) : nullptr;
  }
};

}  // namespace

const rocksdb::FilterPolicy& ReadingPolicy() {
  static const auto* const policy = new CallsPolicy;
  return *policy;
}

rocksdb::FilterBitsReader* TableCall::NewReader(
    const rocksdb::Slice& block) noexcept try {
  if (std::exchange(awaits_filter_, false) &&
      OnFilterRead(block.ToStringView())) {
    has_taken_filter_ = true;
    return new StandInReader;
  }
  const NamedTransform* const transform = table_.family().transform();
  std::unique_ptr<rocksdb::FilterBitsReader> reader(
      NewBitsReader(block, transform));
  Reader ours;
  std::optional<double> rate;
  if (Reader::Open(block.ToStringView(), &ours, transform ? transform->id : 0)
          .ok()) {
    rate = std::min(ours.Info().expected_rate, 0.99);
  }
  // Any other block answers "maybe" for every key.
  if (!rate && (transform != nullptr || !MayBeStock(block))) return nullptr;
  return reader ? new CountingReader(std::move(reader), rate) : nullptr;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void TableCall::MayMatch(int count, rocksdb::Slice** /*keys*/,
                         bool* answers) noexcept {
  std::fill_n(answers, count, true);
}

// One block serves every file of the process, and is never freed.
TableCall::Handle* TableCall::StandIn(
    const InterceptingCache::Request& request) {
  static void* const block = request.Parse(kStandInBytes).object;
  return InterceptingCache::Lend(block);
}

TableCall::Handle* TableCall::ReadFilter() {
  awaits_filter_ = true;
  return nullptr;
}

TableCall::Keep TableCall::KeepOfWholeBlocks() const {
  if (!table_.family().is_cached()) return Keep::kResident;
  return table_.pins_whole_blocks() ? Keep::kPinned : Keep::kInCache;
}

TableCall::Handle* TableCall::FindKept(
    const InterceptingCache::Request& request, Keep keep) {
  keep_ = keep;
  if (keep == Keep::kInCache) return request.Forward();
  if (void* const block = table_.FindHeld(requested_)) {
    return InterceptingCache::Lend(block);
  }
  return keep == Keep::kResident ? nullptr : request.Forward();
}

TableCall::Handle* TableCall::Take(const InterceptingCache::Offer& offer) {
  if (IdOf(offer.key) != requested_) return nullptr;
  if (std::exchange(has_taken_filter_, false)) {
    return InterceptingCache::Give(offer.block);
  }
  if (keep_ != Keep::kResident) return nullptr;
  auto held = std::make_unique<HeldBlocks::Block>();
  held->id = requested_;
  held->object = offer.block.object;
  held->deleter = offer.block.deleter;
  held->owned_bytes =
      static_cast<uint32_t>(std::clamp<size_t>(offer.bytes, 1, UINT32_MAX));
  return table_.Hold(std::move(held))
             ? InterceptingCache::Lend(offer.block.object)
             : InterceptingCache::Give(offer.block);
}

void TableCall::OnMetadataUse(Role role, const rocksdb::Slice& key,
                              Handle* handle, bool is_inserted) noexcept try {
  if (IdOf(key) != requested_) return;
  OpenFamily& family = table_.family();
  rocksdb::Cache& cache = *family.cache().target();
  // We cannot tell a stock filter's first read from a later one.
  if (is_inserted && role == Role::kFilterBlock &&
      (table_.filter() != OpenTable::Filter::kNone ||
       family.IsReopened(table_.number()))) {
    family.pool().CountReload(cache.GetCharge(handle));
  }
  if (keep_ != Keep::kPinned && keep_ != Keep::kPinnedPartition) return;
  auto held = std::make_unique<HeldBlocks::Block>();
  held->id = requested_;
  held->object = cache.Value(handle);
  held->pin = handle;
  held->is_partition = keep_ == Keep::kPinnedPartition;
  if (cache.Ref(handle) && !table_.Hold(std::move(held))) cache.Release(handle);
} catch (const std::bad_alloc&) {
  // The block stays evictable.
}

// Other lookups share the filter and the index, so those are always read with
// their checksums. Only data blocks go by what the user has asked for.
TableRead::TableRead(OpenTable& table, const rocksdb::ReadOptions& read,
                     rocksdb::ReadOptions* own)
    : TableCall(table),
      own_read_(own),
      may_read_(read.read_tier != rocksdb::kBlockCacheTier) {
  if (own_read_ != nullptr) own_read_->verify_checksums = true;
}

TableRead::~TableRead() {
  EndLoad();
  if (own_read_ != nullptr) own_read_->verify_checksums = false;
}

void TableRead::OnDataLookup() noexcept {
  has_used_data_ = true;
  EndLoad();
  if (own_read_ != nullptr) own_read_->verify_checksums = false;
}

// After a read that has failed, no block comes.
void TableRead::EndLoad() noexcept {
  if (loading_ != nullptr) std::exchange(loading_, nullptr)->EndLoad();
  awaits_filter_ = false;
}

TableCall::Handle* TableRead::Find(const InterceptingCache::Request& request) {
  EndLoad();
  requested_ = IdOf(request.key);
  has_taken_filter_ = false;
  next_probed_ = nullptr;
  const bool is_filter = request.role == Role::kFilterBlock;
  if (is_filter && skips_filters_) return StandIn(request);
  if (request.role == Role::kFilterMetaBlock) table_.NoteFilterPartitions();
  // RocksDB itself pins the top level of anything partitioned.
  const bool is_partitioned =
      request.role == Role::kIndexBlock
          ? table_.has_index_partitions()
          : request.role != Role::kOtherBlock && table_.has_filter_partitions();
  const Keep keep = is_partitioned ? Keep::kInCache : KeepOfWholeBlocks();
  FileFilter* const filter =
      is_filter && table_.filter() == OpenTable::Filter::kPooled
          ? table_.FilterFor(requested_)
          : nullptr;
  if (filter == nullptr) return FindKept(request, keep);

  if (is_answered_ && !is_partitioned) return StandIn(request);
  next_probed_ = filter;
  if (may_read_ && filter->StartLoad()) {
    loading_ = filter;
    keep_ = keep;
    return ReadFilter();
  }
  if (!filter->has_copy()) OpenTable::NoteUnanswered(*filter);
  return StandIn(request);
}

bool TableRead::OnFilterRead(std::string_view block) {
  const bool is_loaded = table_.Load(*loading_, block);
  EndLoad();
  return is_loaded;
}

bool TableRead::MayMatch(const rocksdb::Slice& key) noexcept {
  FileFilter* const filter = std::exchange(next_probed_, nullptr);
  if (filter == nullptr || !filter->has_copy()) return true;
  is_answered_ = true;
  return table_.MayMatch(*filter, key);
}

void TableRead::MayMatch(int count, rocksdb::Slice** keys,
                         bool* answers) noexcept {
  FileFilter* const filter = std::exchange(next_probed_, nullptr);
  if (range_ != nullptr) BatchKeys::Confirm(range_, count, keys);
  if (batch_ != nullptr && batch_->keys.Are(count, keys)) {
    std::copy_n(batch_->answers.begin(), count, answers);
    return;
  }
  if (filter == nullptr) return TableCall::MayMatch(count, keys, answers);
  is_answered_ |= filter->has_copy();
  table_.MayMatch(*filter, count, keys, answers);
}

// RocksDB asks for the range deletions, the index and its partitions, the
// filter and its partitions, and the dictionary, in that order.
TableCall::Handle* TableOpening::Find(
    const InterceptingCache::Request& request) {
  requested_ = IdOf(request.key);
  awaits_filter_ = has_taken_filter_ = false;
  const bool is_resident = !table_.family().is_cached();
  const Keep partition =
      pins_partitions_ ? Keep::kPinnedPartition : Keep::kInCache;
  switch (request.role) {
    case Role::kIndexBlock:
      if (!index_) index_ = requested_;
      return FindKept(request,
                      *index_ == requested_ ? KeepOfWholeBlocks() : partition);
    case Role::kFilterMetaBlock:
      table_.NoteFilterPartitions();
      return FindKept(request, is_resident ? Keep::kResident : Keep::kInCache);
    case Role::kFilterBlock:
      break;
    default:
      return FindKept(request, index_ ? KeepOfWholeBlocks() : Keep::kInCache);
  }

  if (opened_.parked != nullptr) return StandIn(request);
  // The cache may have a stock filter from an earlier opening.
  Handle* const found =
      FindKept(request, table_.has_filter_partitions() ? partition
                                                       : KeepOfWholeBlocks());
  return found != nullptr ? found : ReadFilter();
}

TableCall::Handle* TableOpening::Take(const InterceptingCache::Offer& offer) {
  if (offer.role == Role::kFilterMetaBlock && keep_ == Keep::kResident) {
    opened_.partition_index_bytes = offer.bytes;
  }
  return TableCall::Take(offer);
}

// The pool gets it once the file's properties are known.
bool TableOpening::OnFilterRead(std::string_view block) {
  if (!table_.CanThin(block)) return false;
  opened_.filter_blocks.emplace_back(requested_, block);
  return true;
}

}  // namespace bloomline::internal
