#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_INTERCEPTING_CACHE_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_INTERCEPTING_CACHE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/forwarding_cache.h"

namespace bloomline::internal {

// A block in the form that RocksDB's table reader uses, which is private.
struct ParsedBlock {
  void Delete() const noexcept;

  void* object = nullptr;
  rocksdb::Cache::DeleterFn deleter = nullptr;
};

// A block cache that lets a subclass supply and keep blocks other than data
// blocks, drops the filters that a table builder offers, and passes all else to
// its target. It is built on the callbacks that
// RocksDB provides for secondary caches, and hides how they differ between
// releases.
class InterceptingCache : public ForwardingCache {
 public:
  using Role = rocksdb::CacheEntryRole;

  // RocksDB's request for one block.
  class Request {
   public:
    // Asks the target. Null is a miss.
    virtual Handle* Forward() const = 0;
    // Makes a block of the requested kind from a copy of `bytes`.
    virtual ParsedBlock Parse(std::string_view bytes) const = 0;

    rocksdb::Slice key;
    Role role = Role::kMisc;

   protected:
    ~Request() = default;
  };

  // A block that RocksDB has just read from its file, after a miss.
  struct Offer {
    rocksdb::Slice key;
    Role role;
    size_t bytes;
    ParsedBlock block;
  };

  using ForwardingCache::ForwardingCache;

  // A handle to a block that the caller keeps for as long as RocksDB may use
  // it.
  static Handle* Lend(void* object);
  // A handle that deletes the block when it is released. Throws std::bad_alloc.
  static Handle* Give(const ParsedBlock& block);

  const char* Name() const override { return "bloomline"; }

#if BLOOMLINE_ROCKSDB_SINCE(8, 1)
  Handle* Lookup(const rocksdb::Slice& key, const CacheItemHelper* helper,
                 CreateContext* context, Priority priority,
                 rocksdb::Statistics* statistics) final;
  void StartAsyncLookup(AsyncLookupHandle& lookup) final;
#elif BLOOMLINE_ROCKSDB_SINCE(7, 10)
  Handle* Lookup(const rocksdb::Slice& key, const CacheItemHelper* helper,
                 CreateContext* context, Priority priority, bool wait,
                 rocksdb::Statistics* statistics) final;
#else
  Handle* Lookup(const rocksdb::Slice& key, const CacheItemHelper* helper,
                 const CreateCallback& create, Priority priority, bool wait,
                 rocksdb::Statistics* statistics) final;
  Handle* Lookup(const rocksdb::Slice& key,
                 rocksdb::Statistics* statistics) final;
  rocksdb::Status Insert(const rocksdb::Slice& key, void* object, size_t charge,
                         DeleterFn deleter, Handle** handle,
                         Priority priority) final;
#endif

#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
  rocksdb::Status Insert(const rocksdb::Slice& key, void* object,
                         const CacheItemHelper* helper, size_t charge,
                         Handle** handle, Priority priority,
                         const rocksdb::Slice& compressed,
                         rocksdb::CompressionType compression) final;
#else
  rocksdb::Status Insert(const rocksdb::Slice& key, void* object,
                         const CacheItemHelper* helper, size_t charge,
                         Handle** handle, Priority priority) final;
#endif

  bool Release(Handle* handle, bool erase_if_last_ref) final;
  bool Release(Handle* handle, bool useful, bool erase_if_last_ref) final;
  void* Value(Handle* handle) final;
  using ForwardingCache::GetUsage;
  size_t GetUsage(Handle* handle) const final;
  size_t GetCharge(Handle* handle) const final;

 protected:
  // Null is a miss, after which RocksDB may read the block and offer it. After
  // std::bad_alloc, the target is asked instead.
  virtual Handle* Find(const Request& request) = 0;

  // Returns a handle from Lend() or Give(), or null to have the block put in
  // the target. std::bad_alloc counts as null. RocksDB goes on using the object
  // that it has offered, whatever the handle's value.
  virtual Handle* Take(const Offer& offer) = 0;

  // For a data block that is about to go into the target.
  virtual Priority PriorityOf(const rocksdb::Slice& /*key*/,
                              Priority asked) noexcept {
    return asked;
  }

  // RocksDB is about to look for a data block, and to read it after a miss.
  virtual void OnDataLookup() noexcept {}

  // A block of any kind was found in the target, or has been put there. A miss
  // alone is no use, as compactions read without filling the cache.
  virtual void OnUse(Role /*role*/, const rocksdb::Slice& /*key*/,
                     Handle* /*handle*/, bool /*is_inserted*/) noexcept {}
  // Such a block's handle is being released.
  virtual void OnRelease() noexcept {}

 private:
  Handle* NoteHit(Role role, const rocksdb::Slice& key, Handle* handle);
  template <typename ForwardCall, typename ParseCall>
  Handle* Intercept(const rocksdb::Slice& key, Role role,
                    const ForwardCall& forward, const ParseCall& parse);
  template <typename ForwardCall>
  rocksdb::Status Intercept(const Offer& offer, Handle** handle,
                            Priority priority, const ForwardCall& forward);
};

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_INTERCEPTING_CACHE_H_
