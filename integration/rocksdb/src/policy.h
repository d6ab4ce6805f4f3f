#ifndef BLOOMLINE_ROCKSDB_SRC_POLICY_H_
#define BLOOMLINE_ROCKSDB_SRC_POLICY_H_

#include <memory>
#include <string>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// NewFilterPolicy() without the version check and the registration.
rocksdb::Status MakePolicy(
    const std::string& text,
    std::unique_ptr<const rocksdb::FilterPolicy>* policy);

bool IsOurPolicy(const rocksdb::FilterPolicy& policy);

// Null if `options` has another table format.
const rocksdb::BlockBasedTableOptions* BlockBasedOptionsOf(
    const rocksdb::ColumnFamilyOptions& options);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_POLICY_H_
