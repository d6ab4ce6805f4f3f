#include "api/registration.h"

#include <memory>
#include <mutex>
#include <string>

#include "budget/table_factory.h"
#include "engine/release.h"
#include "policy/policy.h"
#include "scans/scan_collector.h"

namespace bloomline {
namespace internal {

namespace {

// Every name that starts with "bloomline", so that a mistyped spec reaches our
// parser and gets an error message. If no pattern matched, RocksDB would drop
// the policy silently.
rocksdb::ObjectLibrary::PatternEntry AnySpec() {
  return rocksdb::ObjectLibrary::PatternEntry("bloomline")
      .AddSeparator("", /*at_least_one=*/false);
}

// Serves "table_factory=SPEC".
rocksdb::TableFactory* MakeTableFactory(
    const std::string& spec, std::unique_ptr<rocksdb::TableFactory>* factory,
    std::string* error) {
  std::unique_ptr<const Policy> policy;
  const rocksdb::Status status = Policy::Make(spec, &policy);
  if (status.ok()) {
    *factory = NewBudgetTableFactory(std::move(policy));
  } else {
    *error = status.getState();
  }
  return factory->get();
}

}  // namespace

void AddFactories(rocksdb::ObjectLibrary& library) {
  AddScanCollectorFactory(library);
  library.AddFactory<rocksdb::TableFactory>(AnySpec(), MakeTableFactory);
  AddListenerFactory<BudgetListener>(library);
  library.AddFactory<const rocksdb::FilterPolicy>(
      AnySpec(), [](const std::string& spec,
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
