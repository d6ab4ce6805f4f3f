#include <cstddef>
#include <string>

#include "bloomline/internal/c_structs.h"
#include "bloomline/rocksdb.h"
#include "bloomline/rocksdb_report.h"
#include "bloomline_rocksdb.h"
#include "c/c_support.h"

namespace {

using bloomline::internal::Guard;
using bloomline::internal::Refuse;
using bloomline::internal::Unwrap;

bloomline_rocksdb_report Total(const bloomline::FilterReport& report) {
  bloomline_rocksdb_report total = {};
  total.files = total.unread_files = report.unread_files;
  total.warnings = bloomline::internal::AsLines(report.warnings);
  double rated_keys = 0;
  double rate_times_keys = 0;
  for (const bloomline::FileGroup& group : report.groups) {
    total.files += group.files;
    total.files_without_filter += group.files_without_filter;
    total.files_unfiltered_on_purpose += group.files_unfiltered_on_purpose;
    total.keys += group.keys;
    total.bytes += group.bytes;
    total.scan_filter_files += group.scan_filter_files;
    total.scan_filter_bytes += group.scan_filter_bytes;
    if (!group.expected_rate) continue;
    total.bloomline_files += group.files - group.files_without_filter;
    rated_keys += static_cast<double>(group.keys);
    rate_times_keys += *group.expected_rate * static_cast<double>(group.keys);
  }
  total.expected_rate = rated_keys > 0 ? rate_times_keys / rated_keys : -1;
  total.observed_rate = report.observed_rate.value_or(-1);
  return total;
}

}  // namespace

int32_t bloomline_rocksdb_use_filter(rocksdb_options_t* options,
                                     const char* spec, size_t block_cache_bytes,
                                     const char** message) {
  if (options == nullptr) return Refuse(message, "options is NULL");
  if (spec == nullptr) return Refuse(message, "spec is NULL");
  if (block_cache_bytes != 0) {
    return Refuse(message,
                  "block_cache_bytes must be 0, as a new cache would replace "
                  "yours: set the block cache in the table options");
  }
  return Guard(message, BLOOMLINE_INVALID_ARGUMENT,
               [&] { return bloomline::UseFilter(spec, &Unwrap(options)); });
}

int32_t bloomline_rocksdb_register(const char** message) {
  return Guard(message, BLOOMLINE_ROCKSDB_VERSION_MISMATCH,
               bloomline::RegisterFilterPolicies);
}

int32_t bloomline_rocksdb_verify_options(const rocksdb_options_t* options,
                                         const char** message) {
  if (options == nullptr) return Refuse(message, "options is NULL");
  return Guard(message, BLOOMLINE_ROCKSDB_NOT_IN_FORCE,
               [&] { return bloomline::VerifyFilterPolicy(Unwrap(options)); });
}

int32_t bloomline_rocksdb_verify_db(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family,
    const char** message) {
  if (db == nullptr) return Refuse(message, "db is NULL");
  return Guard(message, BLOOMLINE_ROCKSDB_NOT_IN_FORCE, [&] {
    return bloomline::VerifyFilterPolicy(
        Unwrap(db).GetOptions(Unwrap(db, column_family)));
  });
}

int32_t bloomline_rocksdb_verify_options_spec(const rocksdb_options_t* options,
                                              const char* spec,
                                              const char** message) {
  if (options == nullptr) return Refuse(message, "options is NULL");
  if (spec == nullptr) return Refuse(message, "spec is NULL");
  return Guard(message, BLOOMLINE_ROCKSDB_NOT_IN_FORCE, [&] {
    return bloomline::VerifyFilterPolicy(Unwrap(options), spec);
  });
}

int32_t bloomline_rocksdb_verify_db_spec(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family,
    const char* spec, const char** message) {
  if (db == nullptr) return Refuse(message, "db is NULL");
  if (spec == nullptr) return Refuse(message, "spec is NULL");
  return Guard(message, BLOOMLINE_ROCKSDB_NOT_IN_FORCE, [&] {
    return bloomline::VerifyFilterPolicy(
        Unwrap(db).GetOptions(Unwrap(db, column_family)), spec);
  });
}

void bloomline_rocksdb_report_init(bloomline_rocksdb_report* report,
                                   size_t struct_size) {
  bloomline::internal::InitStruct(report, struct_size);
}

int32_t bloomline_rocksdb_get_report(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family,
    bloomline_rocksdb_report* report, const char** message) {
  if (db == nullptr) return Refuse(message, "db is NULL");
  if (report == nullptr) return Refuse(message, "report is NULL");
  constexpr size_t kFirstSize =
      offsetof(bloomline_rocksdb_report, files_unfiltered_on_purpose);
  if (!bloomline::internal::IsInitialised(*report, kFirstSize)) {
    return Refuse(message, "report needs bloomline_rocksdb_report_init()");
  }
  return Guard(message, BLOOMLINE_ROCKSDB_ENGINE_ERROR, [&] {
    bloomline::FilterReport details;
    ROCKSDB_NAMESPACE::Status status = bloomline::GetFilterReport(
        Unwrap(db), Unwrap(db, column_family), &details);
    if (status.ok()) bloomline::internal::CopyOut(Total(details), report);
    return status;
  });
}
