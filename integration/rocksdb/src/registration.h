#ifndef BLOOMLINE_ROCKSDB_SRC_REGISTRATION_H_
#define BLOOMLINE_ROCKSDB_SRC_REGISTRATION_H_

#include <rocksdb/utilities/object_registry.h>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// NotSupported unless the RocksDB library in this process has the major and
// minor version of the headers. Call it before touching any RocksDB object.
rocksdb::Status CheckRocksDbVersion();

// Adds the factories that make our policies and scan filters by name.
void AddFactories(rocksdb::ObjectLibrary& library);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_REGISTRATION_H_
