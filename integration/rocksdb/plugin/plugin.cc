#include <string>

#include "../src/api/registration.h"

// RocksDB calls this while it makes its default registry, if it was built with
// ROCKSDB_PLUGINS=bloomline. The result is the number of factories added.
extern "C" int bloomline_rocksdb_plugin(
    ROCKSDB_NAMESPACE::ObjectLibrary& library, const std::string& /*name*/) {
  bloomline::internal::AddFactories(library);
  return 4;
}
