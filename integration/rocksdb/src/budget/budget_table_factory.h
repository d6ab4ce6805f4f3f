#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_BUDGET_TABLE_FACTORY_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_BUDGET_TABLE_FACTORY_H_

#include <rocksdb/options.h>

#include <memory>
#include <string>

#include "bloomline/rocksdb_budget.h"

namespace bloomline::internal {

class Family;

// The part of UseBudget() that concerns one column family. After an error,
// `*options` is unchanged.
rocksdb::Status PutUnderBudget(const std::shared_ptr<FilterBudget>& budget,
                               const rocksdb::DBOptions& database,
                               const std::string& name,
                               rocksdb::ColumnFamilyOptions* options);

// Makes the table factory that it sets.
rocksdb::Status NewBudgetTableFactory(
    const std::shared_ptr<FilterBudget>& budget,
    const rocksdb::DBOptions& database, const std::string& name,
    const rocksdb::ColumnFamilyOptions& options,
    std::unique_ptr<rocksdb::TableFactory>* factory);

// The same factory with default options, to be configured by name. It acts as
// RocksDB's own for as long as its policy is not a budget.
std::unique_ptr<rocksdb::TableFactory> NewBudgetTableFactory(
    std::shared_ptr<const rocksdb::FilterPolicy> policy);

// Null unless `options` has such a factory, and a budget for its policy.
std::shared_ptr<const Family> FamilyOf(
    const rocksdb::ColumnFamilyOptions& options);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_BUDGET_TABLE_FACTORY_H_
