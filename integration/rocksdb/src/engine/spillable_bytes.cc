#include "engine/spillable_bytes.h"

#include <cstring>
#include <utility>

namespace bloomline::internal {
namespace {

using ItemHelper = rocksdb::Cache::CacheItemHelper;

size_t SizeOfBytes(void* object) {
  return static_cast<std::string*>(object)->size();
}

template <typename Byte>
rocksdb::Status SaveBytes(void* object, size_t offset, size_t size, Byte* out) {
  std::memcpy(out, static_cast<std::string*>(object)->data() + offset, size);
  return rocksdb::Status::OK();
}

rocksdb::Status CopyBytes(const void* bytes, size_t size, void** object,
                          size_t* charge) {
  *object = new std::string(static_cast<const char*>(bytes), size);
  *charge = size;
  return rocksdb::Status::OK();
}

// The role is not kFilterBlock, or a CacheDumper would save them as RocksDB's
// own blocks.
const ItemHelper* SpillableHelper() {
#if BLOOMLINE_ROCKSDB_SINCE(7, 10)
  constexpr auto kRole = rocksdb::CacheEntryRole::kMisc;
  const auto erase = [](void* object, rocksdb::MemoryAllocator* /*allocator*/) {
    delete static_cast<std::string*>(object);
  };
  const auto create = [](const rocksdb::Slice& bytes,
#if BLOOMLINE_ROCKSDB_SINCE(8, 7)
                         rocksdb::CompressionType /*compression*/,
                         rocksdb::CacheTier /*source*/,
#endif
                         rocksdb::Cache::CreateContext* /*context*/,
                         rocksdb::MemoryAllocator* /*allocator*/, void** object,
                         size_t* charge) {
    return CopyBytes(bytes.data(), bytes.size(), object, charge);
  };
#endif
#if BLOOMLINE_ROCKSDB_SINCE(8, 1)
  static const ItemHelper primary_only(kRole, erase);
  static const ItemHelper helper(kRole, erase, SizeOfBytes, SaveBytes<char>,
                                 create, &primary_only);
#elif BLOOMLINE_ROCKSDB_SINCE(7, 10)
  static const ItemHelper helper(kRole, erase, SizeOfBytes, SaveBytes<char>,
                                 create);
#else
  static const ItemHelper helper(
      SizeOfBytes, SaveBytes<void>,
      [](const rocksdb::Slice& /*key*/, void* object) {
        delete static_cast<std::string*>(object);
      });
#endif
  return &helper;
}

}  // namespace

void InsertSpillable(rocksdb::Cache& cache, const rocksdb::Slice& key,
                     std::string bytes) {
  auto object = std::make_unique<std::string>(std::move(bytes));
  if (cache
          .Insert(key, object.get(), SpillableHelper(), object->size(),
                  /*handle=*/nullptr, rocksdb::Cache::Priority::HIGH)
          .ok()) {
    (void)object.release();
  }
}

CacheHandle LookUpSpillable(rocksdb::Cache& cache, const rocksdb::Slice& key) {
  constexpr auto kPriority = rocksdb::Cache::Priority::HIGH;
#if BLOOMLINE_ROCKSDB_SINCE(8, 1)
  return {cache.Lookup(key, SpillableHelper(), nullptr, kPriority), {&cache}};
#elif BLOOMLINE_ROCKSDB_SINCE(7, 10)
  return {
      cache.Lookup(key, SpillableHelper(), nullptr, kPriority, /*wait=*/true),
      {&cache}};
#else
  return {
      cache.Lookup(key, SpillableHelper(), CopyBytes, kPriority, /*wait=*/true),
      {&cache}};
#endif
}

}  // namespace bloomline::internal
