#ifndef BLOOMLINE_ROCKSDB_SRC_ENGINE_RELEASE_H_
#define BLOOMLINE_ROCKSDB_SRC_ENGINE_RELEASE_H_

#include <rocksdb/version.h>

#include <string>

#include "bloomline/rocksdb.h"

namespace bloomline::internal {

// NotSupported unless the RocksDB library in this process has the major and
// minor version of the headers. Call it before touching any RocksDB object.
// Releases that share a SONAME can differ in their vtable layout, so the
// dynamic loader's check is not enough.
inline rocksdb::Status CheckRocksDbVersion() {
  const std::string headers =
      std::to_string(ROCKSDB_MAJOR) + "." + std::to_string(ROCKSDB_MINOR);
  const std::string library =
      rocksdb::GetRocksVersionAsString(/*with_patch=*/false);
  if (library == headers) return rocksdb::Status::OK();
  return rocksdb::Status::NotSupported(
      "Bloomline was compiled for RocksDB " + headers +
      ", but this process has RocksDB " + library +
      ". Rebuild Bloomline against that release");
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_ENGINE_RELEASE_H_
