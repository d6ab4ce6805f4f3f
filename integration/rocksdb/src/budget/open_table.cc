#include "budget/open_table.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "bloomline/budget.h"
#include "bloomline/hash.h"
#include "engine/spillable_bytes.h"
#include "engine/table_options.h"
#include "memory/read_cost.h"
#include "policy/bits_reader.h"

namespace bloomline::internal {
namespace {

// A builder writes the `bloom` layout for very few keys. Such a block cannot be
// thinned, but belongs with the rest of its file.
constexpr size_t kLargestBloomInPool = 1024;

// What an object takes with the allocator's header and rounding.
constexpr size_t Heap(size_t size) { return (size + 8 + 15) / 16 * 16; }

// The heap that a file takes beside the bits of its filters. The sizes of
// RocksDB's objects are private, so the tests check these with a heap meter.
//
// A place in a set, whose vector may be half empty.
constexpr size_t kBytesPerPlace = 2 * sizeof(void*);
// A filter: its place in the pool, and the header of its copy.
constexpr size_t kBytesPerFilter = kBytesPerPlace + sizeof(ThinFilter) + 8;
// Our table reader, its place in the family, and RocksDB's filter reader.
constexpr size_t kBytesPerTable =
    Heap(sizeof(void*) + sizeof(OpenTable)) + kBytesPerPlace + Heap(64);
// RocksDB's reader of a partitioned filter also has an empty hash table.
constexpr size_t kBytesPerPartitionedTable =
    Heap(sizeof(FilterPartitions)) + 64;
constexpr size_t kBytesPerPartition =
    Heap(sizeof(FilterPartitions::Partition)) + kBytesPerFilter;
constexpr size_t kBytesPerHeldBlock = Heap(sizeof(HeldBlocks::Block));

constexpr BlockId kParkingId = 0;

uint32_t Clamped(uint64_t count) {
  return static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX));
}

rocksdb::Slice SliceOf(const std::array<char, 16>& key) {
  return {key.data(), key.size()};
}

}  // namespace

OpenTable::OpenTable(std::shared_ptr<OpenFamily> family, uint64_t number,
                     int level, bool pins_whole_blocks)
    : level_(static_cast<int8_t>(std::min(level, INT8_MAX))),
      pins_whole_blocks_(pins_whole_blocks),
      has_whole_keys_(false),
      has_index_partitions_(false),
      may_hold_dictionary_(false),
      family_(std::move(family)),
      whole_(family_->GroupAt(level_)),
      number_(number) {}

OpenTable::~OpenTable() {
  delete partitions_.load();
  if (family_->charges_readers()) {
    held_.ForEach([this](const HeldBlocks::Block& block) {
      family_->arbiter().AddFixedBytes(-int64_t{block.owned_bytes});
    });
  }
  held_.Clear(family_->cache().target());
  family_->arbiter().UpdateReservation();
}

// For our own entries in the block cache. RocksDB's keys are as good as random,
// and so are these.
OpenTable::CacheKey OpenTable::KeyFor(uint64_t id) const {
  const std::string& session = family_->database().session();
  const uint64_t file[] = {Hash(session), number_,
                           family_->stored().policy->transform_id()};
  const uint64_t halves[] = {
      Hash({reinterpret_cast<const char*>(file), sizeof(file)}),
      id + Hash(session.substr(session.size() / 2)) + number_};
  CacheKey key;
  std::memcpy(key.data(), halves, key.size());
  return key;
}

std::unique_ptr<ParkedFilters> OpenTable::TakeParked() const {
  rocksdb::Cache* const cache = family_->cache().target();
  if (cache == nullptr || !family_->database().reopens_tables()) return nullptr;
  return ParkedFilters::Take(*cache, SliceOf(KeyFor(kParkingId)));
}

void OpenTable::Finish(bool uses_filter, bool uses_whole_keys,
                       Opened opened) noexcept try {
  OpenFamily& family = *family_;
  const rocksdb::TableProperties& properties = this->properties();
  has_index_partitions_ = properties.index_partitions > 0;
  may_hold_dictionary_ = (pins_whole_blocks_ || !family.is_cached()) &&
                         family.cache().front() != nullptr &&
                         MayHaveDictionary(properties);
  if (opened.parked != nullptr && opened.parked->are_partitions) {
    NoteFilterPartitions();
  }
  {
    const MutexLock lock(family.mutex);
    if (!properties.column_family_name.empty()) {
      family.name = properties.column_family_name;
    }
    family.tables.Add(*this);
    family.CountIndex(properties, 1);
  }
  if (!uses_filter || properties.filter_size == 0) return;
  if (family.cache().target() == nullptr ||
      !(family.stored().CanThin(properties) || opened.parked != nullptr ||
        !opened.filter_blocks.empty())) {
    filter_ = Filter::kStored;
    return;
  }

  filter_ = Filter::kPooled;
  has_whole_keys_ = uses_whole_keys && HasWholeKeys(properties);
  size_t bytes = kBytesPerTable + opened.partition_index_bytes +
                 (has_filter_partitions_ ? 0 : kBytesPerFilter);
  // RocksDB would have had a record of each pinned partition too.
  held_.ForEach([&](const auto& block) {
    bytes += block.is_partition ? 0 : kBytesPerHeldBlock;
  });
  // A file adds to a budget in bits per key before any lookup has loaded it.
  Count(std::max(Clamped(FilterKeysOf(properties)), 1U), bytes);

  const bool is_reopened =
      opened.parked != nullptr || family.IsReopened(number_);
  if (!is_reopened && level_ > 0 &&
      properties.db_session_id == family.database().session()) {
    family.pool().ExpectReplacement(
        whole_.group(),
        {FilterKeysOf(properties),
         bytes + opened.filter_blocks.size() *
                     (has_filter_partitions_ ? kBytesPerPartition : 0)},
        family.arbiter().Now());
  }
  for (const auto& [id, block] : opened.filter_blocks) {
    if (is_reopened) family.pool().CountReload(block.size());
    FileFilter* const filter = FilterFor(id);
    if (filter == nullptr || !filter->StartLoad()) continue;
    filter->EndLoad();
    Admit(*filter, block);
  }
  if (opened.parked == nullptr) return;
  for (auto& [id, removed] : opened.parked->filters) {
    FileFilter* const filter = FilterFor(id);
    if (filter == nullptr || !filter->StartLoad()) continue;
    filter->EndLoad();
    if (removed.history.avoidable_reads >=
        ReloadCost(removed.history.stored_bytes)) {
      filter->WantLoad();
    }
    family.pool().Restore(*filter, std::move(removed));
  }
} catch (const std::bad_alloc&) {
  // Lookups load what is missing, and the rest answers "maybe".
}

void OpenTable::Close() noexcept {
  OpenFamily& family = *family_;
  FileCount count;
  {
    const MutexLock lock(family.mutex);
    if (index_in_set_ != kNotInSet) family.CountIndex(properties(), -1);
    family.tables.Remove(*this);
    count = counted();
  }
  family.NoteClosed(number_);
  delete ranges_.exchange(nullptr);
  std::unique_ptr<ParkedFilters> parked(family.database().reopens_tables()
                                            ? new (std::nothrow) ParkedFilters
                                            : nullptr);
  ForEachFilter([&](FileFilter& filter) {
    FilterPool::Removed removed = family.pool().Remove(filter);
    if (parked == nullptr || removed.copy == nullptr) return;
    try {
      parked->filters.emplace_back(filter.id, std::move(removed));
    } catch (const std::bad_alloc&) {
      // A lookup reads it again.
    }
  });
  family.pool().CountFile(whole_.group(), count, {});
  if (family.pool().is_due()) family.arbiter().Step();
  if (parked == nullptr || parked->filters.empty()) return;
  parked->stored_bytes = properties().filter_size;
  parked->are_partitions = has_filter_partitions_;
  // The reservation goes first, or the cache would evict blocks for both.
  family.arbiter().UpdateReservation();
  try {
    ParkedFilters::Park(std::move(parked), *family.cache().target(),
                        SliceOf(KeyFor(kParkingId)));
  } catch (const std::bad_alloc&) {
    // As above.
  }
}

FileCount OpenTable::counted() const {
  return {counted_keys_, counted_keys_ > 0 ? bookkeeping_bytes_ : 0};
}

// The pool counts only a file that has keys. Without `keys`, those stay.
void OpenTable::Count(std::optional<uint32_t> keys,
                      size_t more_bookkeeping_bytes) noexcept {
  const MutexLock lock(family_->mutex);
  const FileCount earlier = counted();
  counted_keys_ = keys.value_or(counted_keys_);
  bookkeeping_bytes_ = Clamped(bookkeeping_bytes_ + more_bookkeeping_bytes);
  family_->pool().CountFile(whole_.group(), earlier, counted());
}

FilterPartitions& OpenTable::Partitions() {
  FilterPartitions* partitions = partitions_.load();
  if (partitions != nullptr) return *partitions;
  auto made = std::make_unique<FilterPartitions>(properties().filter_size);
  if (!partitions_.compare_exchange_strong(partitions, made.get())) {
    return *partitions;
  }
  Count(std::nullopt, kBytesPerPartitionedTable + Heap(made->bucket_bytes()));
  return *made.release();
}

FileFilter* OpenTable::FilterFor(BlockId id) {
  if (!has_filter_partitions_) {
    BlockId known = whole_.id.load(std::memory_order_relaxed);
    if (known == 0 && whole_.id.compare_exchange_strong(known, id)) known = id;
    return known == id ? &whole_ : nullptr;
  }
  bool is_added = false;
  FileFilter& partition = Partitions().FindOrAdd(id, whole_.group(), &is_added);
  if (is_added) Count(std::nullopt, kBytesPerPartition);
  return &partition;
}

bool OpenTable::CanThin(std::string_view block) const {
  Reader reader;
  return Reader::Open(block, &reader, family_->stored().policy->transform_id())
             .ok() &&
         (reader.Info().layout == Layout::kCompact ||
          block.size() <= kLargestBloomInPool);
}

void OpenTable::Admit(FileFilter& filter, std::string_view block) {
  // A partition that was taken for the whole filter would lose the other keys.
  if (&filter == &whole_ && block.size() != properties().filter_size) return;
  Reader reader;
  (void)Reader::Open(block, &reader, family_->stored().policy->transform_id());
  const uint64_t keys = reader.Info().key_count;
  FilterPool& pool = family_->pool();
  pool.Load(filter, block, Clamped(keys));
  filter.unanswered_probes = 0;

  if (!family_->NeedsSecondCopy(pool.FiguresOf(filter, /*base=*/0).rate))
    return;
  std::string copy(static_cast<size_t>(OpenFamily::kSecondCopyBitsPerKey *
                                       static_cast<double>(keys) / 8),
                   '\0');
  size_t size = 0;
  if (!ThinBlock(block, copy.data(), copy.size(), &size).ok()) return;
  copy.resize(size);
  InsertSpillable(*family_->cache().target(), SliceOf(KeyFor(filter.id)),
                  std::move(copy));
}

bool OpenTable::Load(FileFilter& filter, std::string_view block) noexcept try {
  if (!CanThin(block)) {
    // A small block may be one partition that could not be built.
    if (block.size() > kLargestBloomInPool) {
      filter_ = Filter::kStored;
      if (!has_filter_partitions_) Count(0, 0);
    }
    return false;
  }
  if (filter.has_copy() || family_->IsReopened(number_)) {
    family_->pool().CountReload(block.size());
  }
  Admit(filter, block);
  if (family_->is_cached()) family_->arbiter().UpdateReservation();
  return true;
} catch (const std::bad_alloc&) {
  return true;
}

// A read that has failed is tried again, but ever more seldom, so that it adds
// little to the reads that are wasted meanwhile.
void OpenTable::NoteUnanswered(FileFilter& filter) noexcept {
  const unsigned probes = ++filter.unanswered_probes;
  if (probes % 4096 == 0 || (probes >= 16 && (probes & (probes - 1)) == 0)) {
    filter.WantLoad();
  }
}

// Turns some of the true `answers` to false.
__attribute__((noinline)) void OpenTable::CheckSecondCopy(
    FileFilter& filter, const uint64_t* hashes, size_t count,
    bool* answers) noexcept try {
  const auto maybes = std::count(answers, answers + count, true);
  if (maybes == 0 || !filter.has_copy()) return;
  rocksdb::Cache& cache = *family_->cache().target();
  const CacheHandle handle = LookUpSpillable(cache, SliceOf(KeyFor(filter.id)));
  if (handle == nullptr) {
    const FilterPartitions* const partitions = partitions_;
    const size_t files_filters =
        partitions != nullptr ? std::max<size_t>(partitions->size(), 1) : 1;
    if ((filter.unanswered_probes += maybes) >=
        ReloadCost(properties().filter_size / files_filters)) {
      filter.WantLoad();
    }
    return;
  }
  Reader reader;
  (void)Reader::Open(*static_cast<std::string*>(cache.Value(handle.get())),
                     &reader, family_->stored().policy->transform_id());
  for (size_t i = 0; i < count; ++i) {
    answers[i] = answers[i] && reader.MayContainHash(hashes[i]);
  }
} catch (const std::bad_alloc&) {
  // They stay "maybe".
}

// Has the calls of a Reader that ProbeKey() and ProbeKeys() use.
struct OpenTable::Probe {
  bool MayContainHash(uint64_t hash) {
    double rate = 1;
    bool may_match = filter.MayContainHash(hash, prober, &rate);
    prober.NoteHash(hash);
    table.family_->pool().CountProbes(prober, 1);
    if (may_match && table.family_->NeedsSecondCopy(rate)) {
      table.CheckSecondCopy(filter, &hash, 1, &may_match);
    }
    return may_match;
  }

  void MayContainHashBatch(const uint64_t* hashes, size_t count,
                           bool* answers) {
    double rate = 1;
    filter.MayContainHashBatch(hashes, count, answers, prober, &rate);
    for (size_t i = 0; i < count; ++i) prober.NoteHashInBatch(hashes[i]);
    table.family_->pool().CountProbes(prober, static_cast<uint32_t>(count));
    if (table.family_->NeedsSecondCopy(rate)) {
      table.CheckSecondCopy(filter, hashes, count, answers);
    }
  }

  OpenTable& table;
  FileFilter& filter;
  Prober& prober;
};

__attribute__((flatten)) bool OpenTable::MayMatch(
    FileFilter& filter, const rocksdb::Slice& key) noexcept {
  Prober* const prober = Prober::OfThisThread();
  if (prober == nullptr) return true;
  Probe probe = {*this, filter, *prober};
  return ProbeKey(probe, family_->transform(), key);
}

__attribute__((flatten)) void OpenTable::MayMatch(FileFilter& filter, int count,
                                                  rocksdb::Slice** keys,
                                                  bool* answers) noexcept {
  Prober* const prober = Prober::OfThisThread();
  if (prober == nullptr) return (void)std::fill_n(answers, count, true);
  Probe probe = {*this, filter, *prober};
  ProbeKeys(probe, family_->transform(), count, keys, answers);
}

void OpenTable::AddRanges() noexcept try {
  auto made =
      std::make_unique<FileRanges>(family_->arbiter().seeks(), properties());
  FileRanges* none = nullptr;
  if (ranges_.compare_exchange_strong(none, made.get())) (void)made.release();
} catch (const std::bad_alloc&) {
  // A later seek tries again.
}

bool OpenTable::Hold(std::unique_ptr<HeldBlocks::Block> block) {
  const uint32_t bytes = block->owned_bytes;
  if (!held_.Add(std::move(block))) return false;
  if (family_->charges_readers()) family_->arbiter().AddFixedBytes(bytes);
  return true;
}

size_t OpenTable::UnchargedBytes() const {
  size_t bytes = 0;
  held_.ForEach([&](const auto& block) { bytes += block.owned_bytes; });
  Prober* const prober = Prober::OfThisThread();
  if (family_->is_cached() || prober == nullptr) return bytes;
  if (const FilterPartitions* const partitions = partitions_) {
    partitions->ForEach([&](const auto& partition) {
      bytes += sizeof(partition) + partition.CopyBytes(*prober);
    });
  }
  return bytes + sizeof(*this) + whole_.CopyBytes(*prober);
}

}  // namespace bloomline::internal
