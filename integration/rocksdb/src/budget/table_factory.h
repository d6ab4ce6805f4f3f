#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_FACTORY_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_FACTORY_H_

#include <rocksdb/options.h>

#include <memory>
#include <optional>
#include <string>

#include "budget/open_family.h"

namespace bloomline::internal {

// The part of UseBudget() that concerns one column family. `database` is null
// if those options are not at hand. After an error, `*options` is unchanged.
rocksdb::Status PutUnderBudget(const FilterBudget& budget,
                               const rocksdb::DBOptions* database,
                               const std::string& name,
                               rocksdb::ColumnFamilyOptions* options);

// Makes the table factory that it sets.
rocksdb::Status NewBudgetTableFactory(
    const FilterBudget& budget, const rocksdb::DBOptions* database,
    const std::string& name, const rocksdb::ColumnFamilyOptions& options,
    std::unique_ptr<rocksdb::TableFactory>* factory);

// The same factory with default options, to be configured by name. It acts as
// RocksDB's own for as long as its policy is not a budget.
std::unique_ptr<rocksdb::TableFactory> NewBudgetTableFactory(
    std::shared_ptr<const rocksdb::FilterPolicy> policy);

// Empty unless `options` has such a factory, and a budget for its policy.
std::optional<FamilySettings> SettingsIn(
    const rocksdb::ColumnFamilyOptions& options,
    const rocksdb::DBOptions* database = nullptr);

// Null unless the policy of `options` is a budget that is only half in force.
const char* WhyHalfInForce(const rocksdb::ColumnFamilyOptions& options,
                           const rocksdb::DBOptions* database = nullptr);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_FACTORY_H_
