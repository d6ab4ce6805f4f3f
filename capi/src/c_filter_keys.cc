// Adding, removing and probing a filter's keys.

#include "c_filter.h"
#include "c_keys.h"

using namespace bloomline::capi;

int32_t bloomline_filter_add(bloomline_filter* filter, const void* key,
                             size_t key_size, bool* was_new) {
  if (filter == nullptr || IsMissing(key, key_size)) {
    return BLOOMLINE_INVALID_ARGUMENT;
  }
  return Report(filter->keys.Add(Bytes(key, key_size), was_new));
}

int32_t bloomline_filter_add_hash(bloomline_filter* filter, uint64_t hash,
                                  bool* was_new) {
  if (filter == nullptr) return BLOOMLINE_INVALID_ARGUMENT;
  return Report(filter->keys.AddHash(hash, was_new));
}

int32_t bloomline_filter_add_batch(bloomline_filter* filter,
                                   const char* const* keys,
                                   const size_t* key_sizes, size_t count,
                                   bool* was_new) {
  if (bloomline_filter_read_only(filter)) return BLOOMLINE_INVALID_ARGUMENT;
  const bool complete = VisitKeys(
      keys, key_sizes, count,
      [&](const std::string_view* views, size_t first, size_t size) {
        // Only a read-only filter refuses keys.
        (void)filter->keys.AddBatch(
            views, size, was_new != nullptr ? was_new + first : nullptr);
      });
  return complete ? BLOOMLINE_OK : BLOOMLINE_INVALID_ARGUMENT;
}

int32_t bloomline_filter_add_hash_batch(bloomline_filter* filter,
                                        const uint64_t* hashes, size_t count,
                                        bool* was_new) {
  if (filter == nullptr || IsMissing(hashes, count)) {
    return BLOOMLINE_INVALID_ARGUMENT;
  }
  return Report(filter->keys.AddHashBatch(hashes, count, was_new));
}

int32_t bloomline_filter_remove(bloomline_filter* filter, const void* key,
                                size_t key_size, bool* was_present) {
  if (filter == nullptr || IsMissing(key, key_size)) {
    return BLOOMLINE_INVALID_ARGUMENT;
  }
  return Report(filter->keys.Remove(Bytes(key, key_size), was_present));
}

int32_t bloomline_filter_remove_hash(bloomline_filter* filter, uint64_t hash,
                                     bool* was_present) {
  if (filter == nullptr) return BLOOMLINE_INVALID_ARGUMENT;
  return Report(filter->keys.RemoveHash(hash, was_present));
}

bool bloomline_filter_may_contain(const bloomline_filter* filter,
                                  const void* key, size_t key_size) {
  return filter == nullptr || IsMissing(key, key_size) ||
         filter->keys.MayContain(Bytes(key, key_size));
}

bool bloomline_filter_may_contain_hash(const bloomline_filter* filter,
                                       uint64_t hash) {
  return filter == nullptr || filter->keys.MayContainHash(hash);
}

int32_t bloomline_filter_may_contain_batch(const bloomline_filter* filter,
                                           const char* const* keys,
                                           const size_t* key_sizes,
                                           size_t count, bool* answers) {
  if (filter == nullptr || IsMissing(answers, count)) {
    return RefuseBatch(count, answers);
  }
  const bool complete =
      VisitKeys(keys, key_sizes, count,
                [&](const std::string_view* views, size_t first, size_t size) {
                  filter->keys.MayContainBatch(views, size, answers + first);
                });
  return complete ? BLOOMLINE_OK : RefuseBatch(count, answers);
}

int32_t bloomline_filter_may_contain_hash_batch(const bloomline_filter* filter,
                                                const uint64_t* hashes,
                                                size_t count, bool* answers) {
  if (filter == nullptr || IsMissing(hashes, count) ||
      IsMissing(answers, count)) {
    return RefuseBatch(count, answers);
  }
  filter->keys.MayContainHashBatch(hashes, count, answers);
  return BLOOMLINE_OK;
}

int32_t bloomline_filter_merge(bloomline_filter* filter,
                               const bloomline_filter* other,
                               const char** message) {
  if (filter == nullptr) return Report(kNullFilter, message);
  if (other == nullptr) return Report(Invalid("other is NULL"), message);
  return Report(filter->keys.Merge(other->keys), message);
}
