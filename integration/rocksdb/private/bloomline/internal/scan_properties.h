#ifndef BLOOMLINE_INTERNAL_SCAN_PROPERTIES_H_
#define BLOOMLINE_INTERNAL_SCAN_PROPERTIES_H_

// A scan filter among the properties of an SST file.

#include <rocksdb/table_properties.h>

#include <string_view>

#include "bloomline/internal/scan_access.h"
#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// Empty if the file has none that can be used.
std::string_view ScanFilterOf(const rocksdb::TableProperties& table);

// Whether a scan from `low` up to `high` may skip the file: only if kAbsent.
// This takes the filter's payload on trust.
ScanAnswer AskFile(const rocksdb::TableProperties& table, std::string_view low,
                   std::string_view high);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_SCAN_PROPERTIES_H_
