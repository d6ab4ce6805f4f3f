#include "registration.h"

#include <rocksdb/version.h>

#include <memory>
#include <mutex>
#include <string>

#include "policy.h"
#include "scan_collector.h"

namespace bloomline {
namespace internal {

// RocksDB releases that share a SONAME can differ in their vtable layout, so
// the dynamic loader's check is not enough.
rocksdb::Status CheckRocksDbVersion() {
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

void AddFactories(rocksdb::ObjectLibrary& library) {
  AddScanCollectorFactory(library);
  // Match every name that starts with "bloomline", so that a mistyped spec
  // reaches our parser and gets an error message. If no pattern matched,
  // RocksDB would drop the policy silently.
  library.AddFactory<const rocksdb::FilterPolicy>(
      rocksdb::ObjectLibrary::PatternEntry("bloomline")
          .AddSeparator("", /*at_least_one=*/false),
      [](const std::string& spec,
         std::unique_ptr<const rocksdb::FilterPolicy>* policy,
         std::string* error) {
        const rocksdb::Status status = MakePolicy(spec, policy);
        if (!status.ok()) *error = status.getState();
        return policy->get();
      });
}

}  // namespace internal

rocksdb::Status RegisterFilterPolicies() {
  rocksdb::Status status = internal::CheckRocksDbVersion();
  if (!status.ok()) return status;
  static std::once_flag registered;
  std::call_once(registered, [] {
    internal::AddFactories(*rocksdb::ObjectLibrary::Default());
  });
  return status;
}

}  // namespace bloomline
