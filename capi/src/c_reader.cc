#include <algorithm>
#include <cstddef>
#include <cstring>

#include "block/view.h"
#include "bloomline/bloomline.h"
#include "bloomline/internal/c_structs.h"
#include "bloomline/reader.h"
#include "c_keys.h"
#include "c_status.h"
#include "c_storage.h"

namespace {

using bloomline::Reader;
using bloomline::Status;
using bloomline::capi::Bytes;
using bloomline::capi::Invalid;
using bloomline::capi::IsMissing;
using bloomline::capi::RefuseBatch;
using bloomline::capi::Report;
using bloomline::capi::Stored;

constexpr Status kNullReader = Invalid("reader is NULL");

const Reader& ReaderOf(const bloomline_reader* storage) {
  if (const auto* opened = Stored<Reader>(storage)) return *opened;
  static const Reader without_block;
  return without_block;
}

__attribute__((cold, noinline)) bool ProbeNullKey(const Reader& reader,
                                                  size_t key_size) {
  return key_size > 0 || reader.MayContain({});
}

}  // namespace

int32_t bloomline_reader_open(const void* block, size_t block_size,
                              uint32_t key_transform, bloomline_reader* reader,
                              const char** message) {
  if (reader == nullptr) return Report(kNullReader, message);
  Reader opened;
  const Status status =
      IsMissing(block, block_size)
          ? Invalid("block is NULL")
          : Reader::Open(Bytes(block, block_size), &opened, key_transform);
  bloomline::capi::Store(opened, reader);
  return Report(status, message);
}

// The single probes must compile to a few compares and a jump to the kernel,
// all within one cache line. capi_probe_cost measures them.

__attribute__((aligned(64))) bool bloomline_reader_may_contain(
    const bloomline_reader* reader, const void* key, size_t key_size) {
  const auto* opened = Stored<Reader>(reader);
  if (opened == nullptr) return true;
  if (key == nullptr) return ProbeNullKey(*opened, key_size);
  return opened->MayContain(Bytes(key, key_size));
}

__attribute__((aligned(64))) bool bloomline_reader_may_contain_hash(
    const bloomline_reader* reader, uint64_t hash) {
  const auto* opened = Stored<Reader>(reader);
  if (opened == nullptr) return true;
  return opened->MayContainHash(hash);
}

int32_t bloomline_reader_may_contain_batch(const bloomline_reader* reader,
                                           const char* const* keys,
                                           const size_t* key_sizes,
                                           size_t count, bool* answers) {
  if (reader == nullptr || IsMissing(answers, count) ||
      bloomline::capi::IsAnyKeyMissing(keys, key_sizes, count)) {
    return RefuseBatch(count, answers);
  }
  bloomline::internal::MayContainSplitKeys(ReaderOf(reader), {keys, key_sizes},
                                           count, answers);
  return BLOOMLINE_OK;
}

int32_t bloomline_reader_may_contain_hash_batch(const bloomline_reader* reader,
                                                const uint64_t* hashes,
                                                size_t count, bool* answers) {
  if (reader == nullptr || IsMissing(hashes, count) ||
      IsMissing(answers, count)) {
    return RefuseBatch(count, answers);
  }
  ReaderOf(reader).MayContainHashBatch(hashes, count, answers);
  return BLOOMLINE_OK;
}

void bloomline_block_info_init(bloomline_block_info* info, size_t struct_size) {
  bloomline::internal::InitStruct(info, struct_size);
}

int32_t bloomline_reader_get_info(const bloomline_reader* reader,
                                  bloomline_block_info* info,
                                  const char** message) {
  if (reader == nullptr) return Report(kNullReader, message);
  if (info == nullptr) return Report(Invalid("info is NULL"), message);
  if (!bloomline::internal::IsInitialised(*info)) {
    return Report(
        Invalid("info needs bloomline_block_info_init() with its size"),
        message);
  }
  const bloomline::BlockInfo block = ReaderOf(reader).Info();
  info->format_version = block.format_version;
  info->layout = static_cast<int32_t>(block.layout);
  info->key_count = block.key_count;
  info->size = block.size;
  info->expected_rate = block.expected_rate;
  return Report(Status(), message);
}
