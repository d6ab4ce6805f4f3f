#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_CACHE_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_CACHE_H_

#include <functional>
#include <memory>
#include <vector>

#include "engine/cache_entries.h"

namespace bloomline::internal {

// A pointer that leaves the object to its owner.
template <typename Object>
std::shared_ptr<Object> Unowned(Object* object) {
  return {std::shared_ptr<void>(), object};
}

// A cache that passes its calls on to another, which must outlive its use.
#if BLOOMLINE_ROCKSDB_SINCE(8, 1)

class ForwardingCache : public rocksdb::CacheWrapper {
 public:
  explicit ForwardingCache(rocksdb::Cache& target)
      : CacheWrapper(Unowned(&target)) {
    memory_allocator_ = Unowned(target.memory_allocator());
  }

  rocksdb::Cache& target() const { return *target_; }
};

#else

// These releases have no CacheWrapper that can take the target's allocator.
// Lookups, insertions and the calls on a handle are left to the subclass.
class ForwardingCache : public rocksdb::Cache {
 public:
  explicit ForwardingCache(rocksdb::Cache& target)
      : Cache(Unowned(target.memory_allocator())), target_(target) {}

  rocksdb::Cache& target() const { return target_; }

  bool Ref(Handle* handle) override { return target_.Ref(handle); }
  void Erase(const rocksdb::Slice& key) override { target_.Erase(key); }
  uint64_t NewId() override { return target_.NewId(); }
  void SetCapacity(size_t bytes) override { target_.SetCapacity(bytes); }
  void SetStrictCapacityLimit(bool is_strict) override {
    target_.SetStrictCapacityLimit(is_strict);
  }
  bool HasStrictCapacityLimit() const override {
    return target_.HasStrictCapacityLimit();
  }
  size_t GetCapacity() const override { return target_.GetCapacity(); }
  using Cache::GetUsage;
  size_t GetUsage() const override { return target_.GetUsage(); }
  size_t GetPinnedUsage() const override { return target_.GetPinnedUsage(); }
  void EraseUnRefEntries() override { target_.EraseUnRefEntries(); }
  bool IsReady(Handle* handle) override { return target_.IsReady(handle); }
  void Wait(Handle* handle) override { target_.Wait(handle); }
  void WaitAll(std::vector<Handle*>& handles) override {
    target_.WaitAll(handles);
  }

#if BLOOMLINE_ROCKSDB_SINCE(7, 10)
  using EntryKind = const CacheItemHelper*;
  EntryKind GetCacheItemHelper(Handle* handle) const override {
    return target_.GetCacheItemHelper(handle);
  }
#else
  using EntryKind = DeleterFn;
  EntryKind GetDeleter(Handle* handle) const override {
    return target_.GetDeleter(handle);
  }
#endif
  void ApplyToAllEntries(const std::function<void(const rocksdb::Slice&, void*,
                                                  size_t, EntryKind)>& visit,
                         const ApplyToAllEntriesOptions& options) override {
    target_.ApplyToAllEntries(visit, options);
  }

 private:
  rocksdb::Cache& target_;
};

#endif

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_FORWARDING_CACHE_H_
