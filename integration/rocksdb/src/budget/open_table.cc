#include "budget/open_table.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <new>
#include <utility>

#include "bloomline/reader.h"
#include "budget/bookkeeping.h"
#include "engine/table_options.h"

namespace bloomline::internal {
namespace {

// A builder writes the `bloom` layout for very few keys. Such a block cannot be
// thinned, but belongs with the rest of its file.
constexpr size_t kLargestBloomInPool = 1024;

// The thinned copy of a filter whose table is closed, in the block cache.
struct ParkedFilter {
  ThinFilter::Pointer copy;
  size_t stored_bytes = 0;
};

// Not the block's own key, or RocksDB could take the entry for one of its own.
std::string ParkingKey(const rocksdb::Slice& key) {
  std::string inverted = key.ToString();
  for (char& byte : inverted) byte = static_cast<char>(~byte);
  return inverted;
}

uint32_t Clamped(uint64_t count) {
  return static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX));
}

}  // namespace

OpenTable::~OpenTable() {
  if (folder_ == nullptr) return;
  {
    const std::lock_guard lock(budget().mutex());
    budget().tables().Remove(*this);
  }
  // A reload that the pool is asking for right now is queued by the time that
  // it has let go of the filters. And that load may hand it filters again.
  is_closing_ = true;
  stand_ins_.ForEach([this](StandIn& stand_in) { Park(stand_in); });
  budget().worker().Forget(*this);
  stand_ins_.ForEach([this](StandIn& stand_in) {
    Park(stand_in);
    Charge(-static_cast<int64_t>(stand_in.whole_bytes()));
    stand_in.Delete();
  });
  folder_->pool.CountFile(counted(), {});
  Charge(-static_cast<int64_t>(counted().bookkeeping_bytes));
  if (own_cache_ != nullptr) folder_->link->Return(*own_cache_);
  if (folder_->is_charged) folder_->link->UpdateCharge();
  folder_->pool.RequestRebalance();
}

// Takes the filter out of the pool. Under max_open_files, RocksDB would have
// left an unpinned filter in the block cache for the next opening, so we do
// too.
void OpenTable::Park(StandIn& stand_in) noexcept try {
  size_t stored_bytes = 0;
  ThinFilter::Pointer copy = folder_->pool.Remove(stand_in, &stored_bytes);
  if (copy == nullptr || copy->block().empty() || stand_in.is_pinned ||
      folder_->files == nullptr || !folder_->files->reopens_tables) {
    return;
  }
  const size_t bytes = copy->size();
  auto parked = std::make_unique<ParkedFilter>(
      ParkedFilter{std::move(copy), stored_bytes});
  if (InsertIntoCache<rocksdb::CacheEntryRole::kFilterBlock>(
          *folder_->cache, ParkingKey(stand_in.key()), parked.get(), bytes)
          .ok()) {
    (void)parked.release();
  }
} catch (const std::bad_alloc&) {
  // The next opening reads the stored block.
}

void OpenTable::Unpark(const rocksdb::Slice& key) {
  if (folder_->files == nullptr || !folder_->files->reopens_tables) return;
  rocksdb::Cache& cache = *folder_->cache;
  const auto release = [&cache](rocksdb::Cache::Handle* handle) {
    cache.Release(handle, /*erase_if_last_ref=*/true);
  };
  const std::unique_ptr<rocksdb::Cache::Handle, decltype(release)> handle(
      cache.Lookup(ParkingKey(key)), release);
  if (handle == nullptr) return;
  const auto& parked = *static_cast<ParkedFilter*>(cache.Value(handle.get()));
  Admit(key, parked.copy->block(), parked.stored_bytes);
}

rocksdb::Cache::Handle* OpenTable::Find(
    const InterceptingCache::Request& request) {
  using Role = InterceptingCache::Role;
  if (request.role == Role::kFilterMetaBlock && !is_partitioned_) {
    is_partitioned_ = true;
  }
  if (request.role != Role::kFilterBlock || has_other_filters_) {
    return request.Forward();
  }
  StandIn* stand_in = stand_ins_.Find(request.key);
  if (stand_in == nullptr) {
    Unpark(request.key);
    stand_in = stand_ins_.Find(request.key);
  }
  if (stand_in == nullptr || !stand_in->is_loaded()) return request.Forward();
  // One lookup reads the block, while the others go on with the thin copy.
  if (stand_in->wants_miss.load() && stand_in->wants_miss.exchange(false)) {
    return nullptr;
  }
  if (!stand_in->has_block()) {
    const std::lock_guard lock(budget().mutex());
    stand_in->MakeBlock(request);
  }
  return InterceptingCache::Lend(stand_in->block());
}

bool OpenTable::Withholds(const InterceptingCache::Offer& offer) {
  if (offer.role != InterceptingCache::Role::kFilterBlock) return false;
  if (has_other_filters_) {
    folder_->pool.CountReload(offer.bytes);
    return false;
  }
  const std::string block = offer.CopyBytes();
  return Admit(offer.key, block, block.size());
}

StandIn* OpenTable::NewStandIn(const rocksdb::Slice& key) {
  const Family& family = *folder_->family;
  return new StandIn(*this, key, folder_->CohortAt(written_level_),
                     family.policy().transform());
}

// Whether the pool has taken the block.
bool OpenTable::Admit(const rocksdb::Slice& key, std::string_view block,
                      size_t stored_bytes, bool replaces_files) {
  Reader reader;
  const bool opens =
      Reader::Open(block, &reader, folder_->family->policy().transform_id())
          .ok();
  const BlockInfo info = reader.Info();
  StandIn* stand_in = stand_ins_.Find(key);
  if (!opens || key.size() != sizeof(StandIn::Key) ||
      (info.layout != Layout::kCompact && block.size() > kLargestBloomInPool)) {
    if (block.size() > kLargestBloomInPool) has_other_filters_ = true;
    if (stand_in != nullptr && stand_in->is_pinned) stand_in->KeepWhole(block);
    return false;
  }

  {
    const std::lock_guard lock(budget().mutex());
    const FileCount earlier = counted();
    stand_in = stand_ins_.Find(key);
    if (stand_in == nullptr) {
      const size_t index_bytes = stand_ins_.heap_bytes();
      stand_in = &stand_ins_.Add(key, [&] { return NewStandIn(key); });
      Count(0, bookkeeping::kPerFilter + stand_ins_.heap_bytes() - index_bytes);
    }
    if (!std::exchange(stand_in->is_counted, true)) {
      loaded_keys_ =
          Clamped(loaded_keys_ + std::max<uint64_t>(info.key_count, 1));
      Count(loaded_keys_, 0);
      if (replaces_files) {
        folder_->pool.ExpectReplacement(
            {info.key_count, bookkeeping_bytes_ - earlier.bookkeeping_bytes},
            folder_->CohortAt(written_level_));
      }
    }
  }
  if (stand_in->is_loaded()) folder_->pool.CountReload(block.size());
  stand_in->reloads_requested = 0;
  const bool is_loaded = folder_->pool.Load(
      *stand_in, block, Clamped(info.key_count), stored_bytes);
  if (folder_->is_charged) folder_->link->UpdateCharge();
  folder_->pool.RequestRebalance();
  return is_loaded;
}

FileCount OpenTable::counted() const {
  return {counted_keys_, counted_keys_ > 0 ? bookkeeping_bytes_ : 0};
}

// Notes that the filters have at least `keys` keys. Needs the budget's mutex.
void OpenTable::Count(uint64_t keys, size_t more_bookkeeping_bytes) {
  const FileCount earlier = counted();
  counted_keys_ = std::max(counted_keys_, Clamped(keys));
  bookkeeping_bytes_ = Clamped(bookkeeping_bytes_ + more_bookkeeping_bytes);
  folder_->pool.CountFile(earlier, counted());
  Charge(static_cast<int64_t>(counted().bookkeeping_bytes -
                              earlier.bookkeeping_bytes));
}

// The budget's thread spares lookups the wait, but for a partition it reads
// them all. A miss reads just one, but not under fill_cache=false. So if one
// way has failed, the next request tries the other.
void OpenTable::RequestReload(StandIn& stand_in) noexcept try {
  if (is_closing_) return;
  const bool is_second_choice = stand_in.reloads_requested++ % 2 == 1;
  const bool prefers_miss =
      is_second_choice ? !is_partitioned_ : is_partitioned_.load();
  if (!stand_in.is_pinned && (prefers_miss || number_ == 0)) {
    stand_in.wants_miss = true;
    return;
  }
  wants_some_blocks_ = true;
  budget().worker().RequestLoad(*this, /*is_urgent=*/true);
} catch (const std::bad_alloc&) {
  // The filter asks again once it has wasted more reads.
}

uint64_t OpenTable::ReloadBytes(const StandIn& stand_in,
                                uint64_t stored_bytes) const {
  return stand_in.is_pinned ? std::max<uint64_t>(filter_bytes_, stored_bytes)
                            : stored_bytes;
}

rocksdb::Status OpenTable::Read(
    const FilterBlockVisitor& visitor,
    std::shared_ptr<const rocksdb::TableProperties>* properties) const {
  char name[32];
  std::snprintf(name, sizeof(name), "/%06" PRIu64 ".sst", number_);
  const FileAccess& files = *folder_->files;
  return ReadFilterBlocks({files.env.get(), files.use_direct_reads,
                           folder_->family->compression_manager()},
                          folder_->path + name, visitor, properties);
}

void OpenTable::Load(bool replaces_files) {
  const bool wants_all = wants_all_blocks_.exchange(false);
  FilterBlockVisitor visitor;
  visitor.wants = [&](const rocksdb::Slice& key) {
    const StandIn* const stand_in = stand_ins_.Find(key);
    if (stand_in == nullptr) return wants_all;
    return stand_in->is_pinned ? stand_in->whole_bytes() == 0
                               : stand_in->reloads_requested > 0;
  };
  if (wants_some_blocks_.exchange(false) || wants_all) {
    visitor.visit = [&](const rocksdb::Slice& key, std::string_view block) {
      try {
        // Under prepopulate_block_cache, a new file's stored block is there.
        if (Admit(key, block, block.size(), replaces_files) && wants_all) {
          folder_->cache->Erase(key);
        }
      } catch (const std::bad_alloc&) {
        // No exception may pass through RocksDB. A probe will ask again.
      }
    };
  }
  std::shared_ptr<const rocksdb::TableProperties> properties;
  if (!Read(visitor, &properties).ok()) return;
  if (visitor.visit && (properties->db_session_id.empty() ||
                        properties->orig_file_number == 0)) {
    LoadWithoutKey();
  }
  Summarize(*properties);
}

// A file from before RocksDB 6.24 has no unique id, so its cache keys differ at
// each opening, and its path must do as proof. Other files have shown that the
// folder is the right one.
void OpenTable::LoadWithoutKey() {
  if (is_partitioned_ || !folder_->is_readable) return;
  stand_ins_.ForEach([this](const StandIn& stand_in) {
    std::string stored;
    FilterBlockVisitor visitor;
    visitor.visit = [&](const rocksdb::Slice& /*key*/, std::string_view block) {
      stored = block;
    };
    if (Read(visitor, nullptr).ok() && !stored.empty()) {
      Admit(stand_in.key(), stored, stored.size());
    }
  });
}

void OpenTable::Summarize(const rocksdb::TableProperties& properties) {
  const Family& family = *folder_->family;
  const bool can_thin = family.CanThin(properties);
  const bool gains_from_rewrite = family.GainsFromRewrite(properties);
  const std::lock_guard lock(budget().mutex());
  keys_ = Clamped(FilterKeysOf(properties));
  filter_bytes_ = Clamped(properties.filter_size);
  gains_from_rewrite_ = gains_from_rewrite;
  has_summary_ = true;
  // A file adds to a budget in bits per key before any lookup has loaded it.
  if (can_thin && is_intercepted_ && !has_other_filters_) Count(keys_, 0);
}

void OpenTable::Charge(int64_t bytes) const noexcept {
  if (folder_->is_charged) folder_->link->AddFilterBytes(bytes);
}

}  // namespace bloomline::internal
