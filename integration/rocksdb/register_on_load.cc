// Only in the shared library, so that LD_PRELOAD is all that a stock tool
// needs.

#include <cstdio>

#include "bloomline/rocksdb.h"

namespace bloomline {
namespace {

__attribute__((constructor)) void RegisterOnLoad() {
  const rocksdb::Status status = RegisterFilterPolicies();
  // There is no caller to tell, and RocksDB will drop the policy in silence.
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.getState());
}

}  // namespace
}  // namespace bloomline
