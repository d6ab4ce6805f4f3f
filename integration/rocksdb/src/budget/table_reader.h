#ifndef BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_READER_H_
#define BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_READER_H_

#include <memory>

#include "budget/open_family.h"

namespace bloomline::internal {

// The arguments of TableFactory::NewTableReader().
struct TableToOpen {
  const rocksdb::ReadOptions& read;
  const rocksdb::TableReaderOptions& options;
  std::unique_ptr<rocksdb::RandomAccessFileReader>&& file;
  uint64_t size;
  bool prefetch;
};

// Opens a table under a budget. `stock` is a block-based factory with the
// user's options, which this changes, and which no other thread is using.
rocksdb::Status OpenBudgetTable(const FamilySettings& settings,
                                rocksdb::TableFactory& stock, TableToOpen table,
                                std::unique_ptr<TableReader>* reader);

}  // namespace bloomline::internal

#endif  // BLOOMLINE_ROCKSDB_SRC_BUDGET_TABLE_READER_H_
