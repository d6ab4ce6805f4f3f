#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_KEY_TRANSFORM_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_KEY_TRANSFORM_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// A registered transform. It is never destroyed, because readers in a shared
// block cache can outlive every policy and database.
struct NamedTransform {
  // The hash of the transformed `key`. Exceptions from `apply` propagate.
  uint64_t Hash(std::string_view key, std::string* scratch) const;

  std::string name;
  uint32_t id;
  KeyTransform apply;
};

// The number that a block's footer holds for a transform; 0 for the empty name,
// which stands for none. It is part of the format and never changes.
uint32_t TransformId(std::string_view name);

// Null if `name` is not registered.
const NamedTransform* FindTransform(std::string_view name);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_KEY_TRANSFORM_H_
