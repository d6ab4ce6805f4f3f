#include "budget/table_cache.h"

#include "bloomline/hash.h"
#include "budget/open_table.h"
#include "budget/opening.h"

namespace bloomline::internal {

// Tables with a pinned filter share this cache, and may ask it for an index
// while `table` is being destroyed. So only filter requests may touch `table`.
OpenTable* TableCache::TableThatAsksFor(Role role) const {
  return role == Role::kFilterBlock || role == Role::kFilterMetaBlock
             ? table.load()
             : nullptr;
}

rocksdb::Cache::Handle* TableCache::Find(const Request& request) {
  if (Opening* const opening = Opening::OfThisThread(this)) {
    return opening->Find(request);
  }
  OpenTable* const own = TableThatAsksFor(request.role);
  return own != nullptr ? own->Find(request) : request.Forward();
}

bool TableCache::Withholds(const Offer& offer) {
  if (Opening* const opening = Opening::OfThisThread(this)) {
    return opening->Withholds(offer);
  }
  OpenTable* const own = TableThatAsksFor(offer.role);
  return own != nullptr && own->Withholds(offer);
}

void TableCache::OnReturn(const ParsedBlock& block) noexcept {
  if (Opening* const opening = Opening::OfThisThread(this)) {
    opening->OnReturn(block);
  }
}

void TableCache::OnUse(Role role, const rocksdb::Slice& key, size_t bytes,
                       Handle* handle) noexcept {
  if (handle == nullptr) link_.NoteInsertion(bytes);
  CachePools* const pools = link_.pools();
  if (pools == nullptr) return;
  const bool is_index = role == Role::kIndexBlock;
  pools->NoteUse(is_index ? BlockTraffic::kIndex : BlockTraffic::kData,
                 Hash(key.ToStringView()), bytes);
  if (is_index && handle != nullptr) link_.NoteIndexHit(handle, bytes);
}

}  // namespace bloomline::internal
