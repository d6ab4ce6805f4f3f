#ifndef BLOOMLINE_ROCKSDB_SRC_API_REGISTRATION_H_
#define BLOOMLINE_ROCKSDB_SRC_API_REGISTRATION_H_

#include <rocksdb/utilities/object_registry.h>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// Adds the factories that make our policies and scan filters by name.
void AddFactories(rocksdb::ObjectLibrary& library);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_API_REGISTRATION_H_
