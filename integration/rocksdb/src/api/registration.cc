#include "api/registration.h"

#include <memory>
#include <mutex>
#include <string>

#include "engine/release.h"
#include "policy/policy.h"
#include "scans/scan_collector.h"

namespace bloomline {
namespace internal {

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
        std::unique_ptr<const Policy> made;
        const rocksdb::Status status = Policy::Make(spec, &made);
        *policy = std::move(made);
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
