// Preloaded, this makes RocksDB claim to be another release than its headers.

#include <string>

#pragma GCC visibility push(default)
#include <rocksdb/version.h>
#pragma GCC visibility pop

std::string ROCKSDB_NAMESPACE::GetRocksVersionAsString(bool /*with_patch*/) {
  return std::to_string(ROCKSDB_MAJOR) + ".99";
}
