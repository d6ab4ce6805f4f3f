#ifndef BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_COLLECTOR_H_
#define BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_COLLECTOR_H_

#include <rocksdb/comparator.h>
#include <rocksdb/options.h>
#include <rocksdb/utilities/object_registry.h>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// NotSupported, with its name, unless the comparator's order is bytewise.
rocksdb::Status CheckScanOrder(const rocksdb::Comparator& comparator);

// UseScanFilter() without the registration.
rocksdb::Status SetScanCollector(const std::string& rule,
                                 rocksdb::ColumnFamilyOptions* options);

// Lets an OPTIONS file bring back what UseScanFilter() has set.
void AddScanCollectorFactory(rocksdb::ObjectLibrary& library);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_SCANS_SCAN_COLLECTOR_H_
