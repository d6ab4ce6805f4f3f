#include <new>

#include "bloomline/bloomline.h"
#include "bloomline/builder.h"
#include "c_keys.h"
#include "c_status.h"
#include "c_storage.h"

using bloomline::Status;
using bloomline::capi::Bytes;
using bloomline::capi::Invalid;
using bloomline::capi::IsMissing;
using bloomline::capi::Report;

struct bloomline_builder {
  bloomline::Builder keys;
  // The C++ builder never hears of a key that came as NULL, so it would go on
  // to write a block without it.
  bool lost_key;
};

namespace {

constexpr Status kNullBuilder = Invalid("builder is NULL");
constexpr Status kNullSize = Invalid("size is NULL");

Status StatusOf(const bloomline_builder* builder) {
  if (builder == nullptr) return kNullBuilder;
  if (builder->lost_key) return Invalid("an add was given NULL for its keys");
  return builder->keys.status();
}

int32_t LoseKey(bloomline_builder* builder) {
  builder->lost_key = true;
  return Report(StatusOf(builder));
}

}  // namespace

int32_t bloomline_builder_create(const bloomline_sizing* sizing,
                                 uint32_t key_transform,
                                 bloomline_builder** builder,
                                 const char** message) {
  if (builder == nullptr) return Report(kNullBuilder, message);
  *builder = new (std::nothrow) bloomline_builder{
      bloomline::Builder(bloomline::capi::SizingOf(sizing), key_transform),
      /*lost_key=*/false};
  if (*builder != nullptr) return Report(Status(), message);
  return Report({Status::Code::kOutOfMemory, "out of memory for a builder"},
                message);
}

void bloomline_builder_destroy(bloomline_builder* builder) { delete builder; }

int32_t bloomline_builder_add(bloomline_builder* builder, const void* key,
                              size_t key_size) {
  if (builder == nullptr) return Report(kNullBuilder);
  if (IsMissing(key, key_size)) return LoseKey(builder);
  builder->keys.Add(Bytes(key, key_size));
  return Report(StatusOf(builder));
}

int32_t bloomline_builder_add_hash(bloomline_builder* builder, uint64_t hash) {
  if (builder == nullptr) return Report(kNullBuilder);
  builder->keys.AddHash(hash);
  return Report(StatusOf(builder));
}

int32_t bloomline_builder_add_batch(bloomline_builder* builder,
                                    const char* const* keys,
                                    const size_t* key_sizes, size_t count) {
  if (builder == nullptr) return Report(kNullBuilder);
  const bool complete = bloomline::capi::VisitKeys(
      keys, key_sizes, count,
      [&](const std::string_view* views, size_t /*first*/, size_t size) {
        builder->keys.AddBatch(views, size);
      });
  return complete ? Report(StatusOf(builder)) : LoseKey(builder);
}

int32_t bloomline_builder_add_hash_batch(bloomline_builder* builder,
                                         const uint64_t* hashes, size_t count) {
  if (builder == nullptr) return Report(kNullBuilder);
  if (IsMissing(hashes, count)) return LoseKey(builder);
  builder->keys.AddHashBatch(hashes, count);
  return Report(StatusOf(builder));
}

uint64_t bloomline_builder_key_count(const bloomline_builder* builder) {
  return builder != nullptr ? builder->keys.key_count() : 0;
}

int32_t bloomline_builder_prepare(bloomline_builder* builder, size_t* size,
                                  const char** message) {
  if (size == nullptr) return Report(kNullSize, message);
  const Status status = StatusOf(builder);
  return Report(status.ok() ? builder->keys.Prepare(size) : status, message);
}

int32_t bloomline_builder_finish(bloomline_builder* builder, void* buffer,
                                 size_t capacity, size_t* size,
                                 const char** message) {
  if (buffer == nullptr) return Report(Invalid("buffer is NULL"), message);
  if (size == nullptr) return Report(kNullSize, message);
  const Status status = StatusOf(builder);
  return Report(
      status.ok() ? builder->keys.Finish(buffer, capacity, size) : status,
      message);
}

void bloomline_builder_reset(bloomline_builder* builder) {
  if (builder == nullptr) return;
  builder->keys.Reset();
  builder->lost_key = false;
}
