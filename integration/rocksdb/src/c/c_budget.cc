#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "bloomline/internal/c_structs.h"
#include "bloomline/rocksdb_budget.h"
#include "bloomline_rocksdb.h"
#include "c/c_support.h"

struct bloomline_rocksdb_budget {
  std::shared_ptr<bloomline::FilterBudget> shared;
};

namespace {

using bloomline::internal::Guard;
using bloomline::internal::Refuse;
using bloomline::internal::Unwrap;

// C callers get an array of pointers, not of structs, so that a later release
// can add fields to a row without breaking them.
template <typename Row>
struct CRows {
  const Row* const* Pointers() {
    pointers.clear();
    for (const Row& row : rows) pointers.push_back(&row);
    return pointers.data();
  }

  std::vector<Row> rows;
  std::vector<const Row*> pointers;
};

bloomline_rocksdb_budget_report ToC(bloomline::BudgetReport report) {
  thread_local bloomline::BudgetReport kept;
  thread_local CRows<bloomline_rocksdb_budget_level> levels;
  thread_local CRows<bloomline_rocksdb_budget_file> files;
  thread_local std::string refusals;
  kept = std::move(report);
  refusals = bloomline::internal::AsLines(kept.why_no_seek_filters);
  levels.rows.clear();
  for (const bloomline::BudgetLevel& it : kept.levels) {
    levels.rows.push_back({it.database.c_str(), it.column_family.c_str(),
                           it.level, it.files, it.keys, it.bits_per_key,
                           it.right_bits_per_key, it.misses, it.wasted_reads});
  }
  files.rows.clear();
  for (const bloomline::BudgetFile& it : kept.worst_files) {
    files.rows.push_back({it.database.c_str(), it.column_family.c_str(),
                          it.level, it.file_number, it.bits_per_key,
                          it.right_bits_per_key});
  }
  return {0,
          kept.budget_bytes,
          kept.used_bytes,
          kept.earlier_bytes,
          kept.lookups,
          levels.Pointers(),
          levels.rows.size(),
          files.Pointers(),
          files.rows.size(),
          bloomline::internal::AsLines(kept.warnings),
          kept.files,
          kept.resized_files,
          kept.wasted_reads,
          kept.wasted_reads_in_twice,
          kept.wasted_reads_in_half,
          kept.reloads,
          kept.reloaded_bytes,
          kept.bloomline_files,
          kept.earlier_wasted_reads,
          kept.seek_filter_bytes,
          kept.wasted_seek_reads,
          kept.wasted_seek_reads_in_twice,
          kept.saved_seek_reads,
          kept.seeks,
          refusals.c_str()};
}

// Like Guard(), but InvalidArgument is taken to mean that the database does not
// use the budget. That is the caller's mistake, so it gets its own code.
template <typename Call>
int32_t GuardOnDatabase(const char** message, const Call& call) {
  bool is_misuse = false;
  const int32_t code = Guard(message, BLOOMLINE_ROCKSDB_ENGINE_ERROR, [&] {
    ROCKSDB_NAMESPACE::Status status = call();
    is_misuse = status.IsInvalidArgument();
    return status;
  });
  return is_misuse ? BLOOMLINE_ROCKSDB_NOT_IN_FORCE : code;
}

}  // namespace

int32_t bloomline_rocksdb_budget_create(const char* spec,
                                        bloomline_rocksdb_budget** budget,
                                        const char** message) {
  if (budget == nullptr) return Refuse(message, "budget is NULL");
  *budget = nullptr;
  if (spec == nullptr) return Refuse(message, "spec is NULL");
  return Guard(message, BLOOMLINE_INVALID_ARGUMENT, [&] {
    auto made = std::make_unique<bloomline_rocksdb_budget>();
    ROCKSDB_NAMESPACE::Status status =
        bloomline::NewFilterBudget(spec, &made->shared);
    if (status.ok()) *budget = made.release();
    return status;
  });
}

void bloomline_rocksdb_budget_destroy(bloomline_rocksdb_budget* budget) {
  delete budget;
}

int32_t bloomline_rocksdb_use_budget(const bloomline_rocksdb_budget* budget,
                                     rocksdb_options_t* options,
                                     const char** message) {
  return bloomline_rocksdb_use_budget_cf(budget, options, "default", options,
                                         message);
}

int32_t bloomline_rocksdb_use_budget_cf(const bloomline_rocksdb_budget* budget,
                                        rocksdb_options_t* db_options,
                                        const char* name,
                                        rocksdb_options_t* family_options,
                                        const char** message) {
  if (budget == nullptr) return Refuse(message, "budget is NULL");
  if (name == nullptr) return Refuse(message, "name is NULL");
  if (db_options == nullptr || family_options == nullptr) {
    return Refuse(message, "options is NULL");
  }
  return Guard(message, BLOOMLINE_INVALID_ARGUMENT, [&] {
    ROCKSDB_NAMESPACE::ColumnFamilyDescriptor family(name,
                                                     Unwrap(family_options));
    ROCKSDB_NAMESPACE::Status status =
        bloomline::UseBudget(budget->shared, &Unwrap(db_options), &family);
    static_cast<ROCKSDB_NAMESPACE::ColumnFamilyOptions&>(
        Unwrap(family_options)) = family.options;
    return status;
  });
}

void bloomline_rocksdb_budget_report_init(
    bloomline_rocksdb_budget_report* report, size_t struct_size) {
  bloomline::internal::InitStruct(report, struct_size);
}

int32_t bloomline_rocksdb_get_budget_report(
    const bloomline_rocksdb_budget* budget, rocksdb_t* db,
    bloomline_rocksdb_budget_report* report, const char** message) {
  if (db == nullptr) return Refuse(message, "db is NULL");
  if (report == nullptr) return Refuse(message, "report is NULL");
  if (!bloomline::internal::IsInitialised(
          *report,
          /*first_size=*/offsetof(bloomline_rocksdb_budget_report, files))) {
    return Refuse(message,
                  "report needs bloomline_rocksdb_budget_report_init()");
  }
  return GuardOnDatabase(message, [&] {
    bloomline::BudgetReport details;
    ROCKSDB_NAMESPACE::Status status =
        budget != nullptr
            ? bloomline::GetBudgetReport(*budget->shared, Unwrap(db), &details)
            : bloomline::GetBudgetReport(Unwrap(db), &details);
    if (status.ok())
      bloomline::internal::CopyOut(ToC(std::move(details)), report);
    return status;
  });
}

int32_t bloomline_rocksdb_rewrite_worst_files(
    const bloomline_rocksdb_budget* budget, rocksdb_t* db,
    rocksdb_column_family_handle_t* const* families, size_t family_count,
    uint64_t max_bytes, uint64_t* rewritten_bytes, const char** message) {
  if (budget == nullptr) return Refuse(message, "budget is NULL");
  if (db == nullptr) return Refuse(message, "db is NULL");
  if (families == nullptr && family_count > 0)
    return Refuse(message, "families is NULL");
  return GuardOnDatabase(message, [&] {
    std::vector<ROCKSDB_NAMESPACE::ColumnFamilyHandle*> handles(family_count);
    for (size_t i = 0; i < family_count; ++i)
      handles[i] = Unwrap(db, families[i]);
    return bloomline::RewriteWorstFiles(*budget->shared, Unwrap(db), handles,
                                        max_bytes, rewritten_bytes);
  });
}
