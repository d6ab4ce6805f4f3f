#include "engine/intercepting_cache.h"

#include <cstdint>
#include <new>

namespace bloomline::internal {
namespace {

using AnyHandle = rocksdb::Cache::Handle;
using Helper = rocksdb::Cache::CacheItemHelper;
using BlockRole = rocksdb::CacheEntryRole;

// A lent handle is the address of its object, and a given one that of a
// ParsedBlock, with one of these added. The target's handles are aligned, so
// they have neither.
constexpr uintptr_t kLent = 1;
constexpr uintptr_t kGiven = 2;

uintptr_t TagOf(AnyHandle* handle) {
  return reinterpret_cast<uintptr_t>(handle) & (kLent | kGiven);
}

AnyHandle* Tagged(void* address, uintptr_t tag) {
  return reinterpret_cast<AnyHandle*>(static_cast<char*>(address) + tag);
}

void* AddressIn(AnyHandle* handle) {
  return reinterpret_cast<char*>(handle) - TagOf(handle);
}

bool ReleaseOwn(AnyHandle* handle) {
  if (TagOf(handle) == kLent) return false;
  const auto* const block = static_cast<ParsedBlock*>(AddressIn(handle));
  block->Delete();
  delete block;
  return true;
}

#if BLOOMLINE_ROCKSDB_SINCE(7, 10)

BlockRole RoleOf(const Helper* helper) {
  return helper != nullptr ? helper->role : BlockRole::kMisc;
}

#else

// These releases know a block's role only by its deleter. Their table of them
// is under a lock, so each thread keeps the few that it has met.
BlockRole RoleOf(rocksdb::Cache::DeleterFn deleter) try {
  struct Known {
    rocksdb::Cache::DeleterFn deleter;
    BlockRole role;
  };
  thread_local Known known[16] = {};
  for (Known& it : known) {
    if (it.deleter == nullptr) {
      const auto roles = rocksdb::CopyCacheDeleterRoleMap();
      const auto found = roles.find(deleter);
      it = {deleter, found != roles.end() ? found->second : BlockRole::kMisc};
    }
    if (it.deleter == deleter) return it.role;
  }
  return BlockRole::kMisc;
} catch (const std::bad_alloc&) {
  return BlockRole::kMisc;
}

BlockRole RoleOf(const Helper* helper) {
  return helper != nullptr ? RoleOf(helper->del_cb) : BlockRole::kMisc;
}

#endif

bool IsMetadata(BlockRole role) {
  return role == BlockRole::kFilterBlock ||
         role == BlockRole::kFilterMetaBlock ||
         role == BlockRole::kIndexBlock || role == BlockRole::kOtherBlock;
}

}  // namespace

void ParsedBlock::Delete() const noexcept {
#if BLOOMLINE_ROCKSDB_SINCE(7, 10)
  deleter(object, /*allocator=*/nullptr);
#else
  deleter(/*key=*/{}, object);
#endif
}

AnyHandle* InterceptingCache::Lend(void* object) {
  return Tagged(object, kLent);
}

AnyHandle* InterceptingCache::Give(const ParsedBlock& block) {
  return Tagged(new ParsedBlock(block), kGiven);
}

AnyHandle* InterceptingCache::NoteHit(Role role, const rocksdb::Slice& key,
                                      Handle* handle) {
  if (handle == nullptr || TagOf(handle) != 0) return handle;
#if !BLOOMLINE_ROCKSDB_SINCE(8, 1)
  // A block that is still on its way from a secondary cache has no size yet.
  if (target().Value(handle) == nullptr) return handle;
#endif
  OnUse(role, key, handle, /*is_inserted=*/false);
  return handle;
}

template <typename ForwardCall>
rocksdb::Status InterceptingCache::Intercept(const Offer& offer,
                                             Handle** handle, Priority priority,
                                             const ForwardCall& forward) {
  if (handle == nullptr) {
    // Under prepopulate_block_cache, a table builder offers its filter like
    // this.
    if (offer.role != Role::kFilterBlock) return forward(priority);
    offer.block.Delete();
    return rocksdb::Status::OK();
  }
  try {
    *handle = IsMetadata(offer.role) ? Take(offer) : nullptr;
    if (*handle != nullptr) return rocksdb::Status::OK();
  } catch (const std::bad_alloc&) {
    // The target gets it.
  }
  if (offer.role == Role::kDataBlock)
    priority = PriorityOf(offer.key, priority);
  rocksdb::Status status = forward(priority);
  if (status.ok()) OnUse(offer.role, offer.key, *handle, /*is_inserted=*/true);
  return status;
}

template <typename ForwardCall, typename ParseCall>
AnyHandle* InterceptingCache::Intercept(const rocksdb::Slice& key, Role role,
                                        const ForwardCall& forward,
                                        const ParseCall& parse) {
  struct Calls final : Request {
    Calls(const ForwardCall& forward_call, const ParseCall& parse_call)
        : forward(forward_call), parse(parse_call) {}
    Handle* Forward() const override { return forward(); }
    ParsedBlock Parse(std::string_view bytes) const override {
      return parse(bytes);
    }
    const ForwardCall& forward;
    const ParseCall& parse;
  };
  if (!IsMetadata(role)) {
    OnDataLookup();
    return NoteHit(role, key, forward());
  }
  try {
    Calls request(forward, parse);
    request.key = key;
    request.role = role;
    return NoteHit(role, key, Find(request));
  } catch (const std::bad_alloc&) {
    return forward();
  }
}

// RocksDB's parsers fail only by throwing std::bad_alloc, so their status is
// ignored.
#if BLOOMLINE_ROCKSDB_SINCE(7, 10)

AnyHandle* InterceptingCache::Lookup(const rocksdb::Slice& key,
                                     const Helper* helper,
                                     CreateContext* context, Priority priority,
#if !BLOOMLINE_ROCKSDB_SINCE(8, 1)
                                     bool wait,
#endif
                                     rocksdb::Statistics* statistics) {
  const auto forward = [&] {
#if BLOOMLINE_ROCKSDB_SINCE(8, 1)
    return target().Lookup(key, helper, context, priority, statistics);
#else
    return target().Lookup(key, helper, context, priority, wait, statistics);
#endif
  };
  const auto parse = [&](std::string_view bytes) {
    ParsedBlock block = {nullptr, helper->del_cb};
    size_t charge = 0;
#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
    (void)helper->create_cb(bytes, rocksdb::kNoCompression,
                            rocksdb::CacheTier::kVolatileTier, context,
                            /*allocator=*/nullptr, &block.object, &charge);
#else
    (void)helper->create_cb(bytes, context, /*allocator=*/nullptr,
                            &block.object, &charge);
#endif
    return block;
  };
  return Intercept(key, RoleOf(helper), forward, parse);
}

#if BLOOMLINE_ROCKSDB_SINCE(8, 1)
// MultiGet looks for data blocks in this way.
void InterceptingCache::StartAsyncLookup(AsyncLookupHandle& lookup) {
  OnDataLookup();
  target().StartAsyncLookup(lookup);
  if (!lookup.IsPending()) {
    NoteHit(RoleOf(lookup.helper), lookup.key, lookup.Result());
  }
}
#endif

#else

AnyHandle* InterceptingCache::Lookup(const rocksdb::Slice& key,
                                     const Helper* helper,
                                     const CreateCallback& create,
                                     Priority priority, bool wait,
                                     rocksdb::Statistics* statistics) {
  const auto forward = [&] {
    return target().Lookup(key, helper, create, priority, wait, statistics);
  };
  const auto parse = [&](std::string_view bytes) {
    ParsedBlock block = {nullptr, helper->del_cb};
    size_t charge = 0;
    (void)create(bytes.data(), bytes.size(), &block.object, &charge);
    return block;
  };
  return Intercept(key, RoleOf(helper), forward, parse);
}

AnyHandle* InterceptingCache::Lookup(const rocksdb::Slice& key,
                                     rocksdb::Statistics* statistics) {
  return target().Lookup(key, statistics);
}

rocksdb::Status InterceptingCache::Insert(const rocksdb::Slice& key,
                                          void* object, size_t charge,
                                          DeleterFn deleter, Handle** handle,
                                          Priority priority) {
  return Intercept({key, RoleOf(deleter), charge, {object, deleter}}, handle,
                   priority, [&](Priority chosen) {
                     return target().Insert(key, object, charge, deleter,
                                            handle, chosen);
                   });
}

#endif

rocksdb::Status InterceptingCache::Insert(const rocksdb::Slice& key,
                                          void* object, const Helper* helper,
                                          size_t charge, Handle** handle,
#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
                                          Priority priority,
                                          const rocksdb::Slice& compressed,
                                          rocksdb::CompressionType compression
#else
                                          Priority priority
#endif
) {
  const Offer offer = {key, RoleOf(helper), charge, {object, helper->del_cb}};
  return Intercept(offer, handle, priority, [&](Priority chosen) {
#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
    return target().Insert(key, object, helper, charge, handle, chosen,
                           compressed, compression);
#else
    return target().Insert(key, object, helper, charge, handle, chosen);
#endif
  });
}

bool InterceptingCache::Release(Handle* handle, bool erase_if_last_ref) {
  if (TagOf(handle) != 0) return ReleaseOwn(handle);
  OnRelease();
  return target().Release(handle, erase_if_last_ref);
}

bool InterceptingCache::Release(Handle* handle, bool useful,
                                bool erase_if_last_ref) {
  if (TagOf(handle) != 0) return ReleaseOwn(handle);
  OnRelease();
  return target().Release(handle, useful, erase_if_last_ref);
}

void* InterceptingCache::Value(Handle* handle) {
  if (TagOf(handle) == 0) return target().Value(handle);
  return TagOf(handle) == kLent
             ? AddressIn(handle)
             : static_cast<ParsedBlock*>(AddressIn(handle))->object;
}

size_t InterceptingCache::GetUsage(Handle* handle) const {
  return TagOf(handle) != 0 ? 0 : target().GetUsage(handle);
}

size_t InterceptingCache::GetCharge(Handle* handle) const {
  return TagOf(handle) != 0 ? 0 : target().GetCharge(handle);
}

}  // namespace bloomline::internal
