#include <cstdio>
#include <cstring>
#include <new>

#include "bloomline/internal/c_structs.h"
#include "bloomline/rocksdb.h"
#include "bloomline/rocksdb_report.h"
#include "bloomline_rocksdb.h"
#include "policy.h"
#include "registration.h"

namespace {

// rocksdb/c.h offers no way back to the C++ objects. Each of its handles is a
// struct whose first member is the object, or a pointer to it.

ROCKSDB_NAMESPACE::Options& Unwrap(rocksdb_options_t* options) {
  return *reinterpret_cast<ROCKSDB_NAMESPACE::Options*>(options);
}
const ROCKSDB_NAMESPACE::Options& Unwrap(const rocksdb_options_t* options) {
  return *reinterpret_cast<const ROCKSDB_NAMESPACE::Options*>(options);
}
ROCKSDB_NAMESPACE::DB& Unwrap(rocksdb_t* db) {
  return **reinterpret_cast<ROCKSDB_NAMESPACE::DB**>(db);
}
ROCKSDB_NAMESPACE::ColumnFamilyHandle* Unwrap(
    rocksdb_t* db, rocksdb_column_family_handle_t* family) {
  return family ? *reinterpret_cast<ROCKSDB_NAMESPACE::ColumnFamilyHandle**>(
                      family)
                : Unwrap(db).DefaultColumnFamily();
}

// The caller's buffer for the cause of an error.
struct Message {
  int32_t Fail(int32_t code, const char* cause = nullptr) const {
    if (text != nullptr) {
      std::snprintf(text, size, "%s",
                    cause ? cause : bloomline_rocksdb_error_message(code));
    }
    return code;
  }

  // Gives `code` unless `status` is OK.
  int32_t Check(const ROCKSDB_NAMESPACE::Status& status, int32_t code) const {
    return status.ok() ? Fail(BLOOMLINE_ROCKSDB_OK, "")
                       : Fail(code, status.getState());
  }

  char* text;
  size_t size;
};

// Runs `call`, whose errors all mean `code`, unless RocksDB is another release.
template <typename Call>
int32_t Guard(Message message, int32_t code, const Call& call) noexcept try {
  const ROCKSDB_NAMESPACE::Status version =
      bloomline::internal::CheckRocksDbVersion();
  return version.ok()
             ? message.Check(call(), code)
             : message.Check(version, BLOOMLINE_ROCKSDB_VERSION_MISMATCH);
} catch (const std::bad_alloc&) {
  return message.Fail(BLOOMLINE_ROCKSDB_OUT_OF_MEMORY);
} catch (...) {
  return message.Fail(BLOOMLINE_ROCKSDB_ENGINE_ERROR);
}

int32_t Refuse(Message message, const char* cause) {
  return message.Fail(BLOOMLINE_ROCKSDB_INVALID_ARGUMENT, cause);
}

ROCKSDB_NAMESPACE::Status UseFilterIn(ROCKSDB_NAMESPACE::Options& options,
                                      const char* spec,
                                      size_t block_cache_bytes) {
  const auto* current = bloomline::internal::BlockBasedOptionsOf(options);
  if (current == nullptr) {
    return ROCKSDB_NAMESPACE::Status::InvalidArgument(
        "the table format is not block-based");
  }
  ROCKSDB_NAMESPACE::BlockBasedTableOptions table = *current;
  ROCKSDB_NAMESPACE::Status status =
      bloomline::UseFilter(spec, block_cache_bytes, &table);
  if (status.ok()) {
    options.table_factory.reset(
        ROCKSDB_NAMESPACE::NewBlockBasedTableFactory(table));
  }
  return status;
}

bloomline_rocksdb_report Total(const bloomline::FilterReport& report) {
  bloomline_rocksdb_report total = {};
  double rated_keys = 0;
  double rate_times_keys = 0;
  for (const bloomline::FileGroup& group : report.groups) {
    total.files += group.files;
    total.files_without_filter += group.files_without_filter;
    total.keys += group.keys;
    total.bytes += group.bytes;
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

const char* bloomline_rocksdb_error_message(int32_t code) {
  switch (code) {
    case BLOOMLINE_ROCKSDB_OK:
      return "ok";
    case BLOOMLINE_ROCKSDB_INVALID_ARGUMENT:
      return "invalid argument";
    case BLOOMLINE_ROCKSDB_OUT_OF_MEMORY:
      return "out of memory";
    case BLOOMLINE_ROCKSDB_VERSION_MISMATCH:
      return "Bloomline was compiled for another release of RocksDB";
    case BLOOMLINE_ROCKSDB_NOT_IN_FORCE:
      return "Bloomline is not in force";
    case BLOOMLINE_ROCKSDB_ENGINE_ERROR:
      return "RocksDB reported an error";
    default:
      return "unknown error code";
  }
}

int32_t bloomline_rocksdb_use_filter(rocksdb_options_t* options,
                                     const char* spec, size_t block_cache_bytes,
                                     char* message, size_t message_size) {
  const Message out{message, message_size};
  if (options == nullptr) return Refuse(out, "options is NULL");
  if (spec == nullptr) return Refuse(out, "spec is NULL");
  return Guard(out, BLOOMLINE_ROCKSDB_INVALID_ARGUMENT, [&] {
    return UseFilterIn(Unwrap(options), spec, block_cache_bytes);
  });
}

int32_t bloomline_rocksdb_register(char* message, size_t message_size) {
  return Guard({message, message_size}, BLOOMLINE_ROCKSDB_VERSION_MISMATCH,
               bloomline::RegisterFilterPolicies);
}

int32_t bloomline_rocksdb_verify_spec(const char* spec, char* message,
                                      size_t message_size) {
  const Message out{message, message_size};
  if (spec == nullptr) return Refuse(out, "spec is NULL");
  return Guard(out, BLOOMLINE_ROCKSDB_INVALID_ARGUMENT, [&] {
    std::shared_ptr<const ROCKSDB_NAMESPACE::FilterPolicy> policy;
    return bloomline::NewFilterPolicy(spec, &policy);
  });
}

int32_t bloomline_rocksdb_verify_options(const rocksdb_options_t* options,
                                         char* message, size_t message_size) {
  const Message out{message, message_size};
  if (options == nullptr) return Refuse(out, "options is NULL");
  return Guard(out, BLOOMLINE_ROCKSDB_NOT_IN_FORCE,
               [&] { return bloomline::VerifyFilterPolicy(Unwrap(options)); });
}

int32_t bloomline_rocksdb_verify_db(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family, char* message,
    size_t message_size) {
  const Message out{message, message_size};
  if (db == nullptr) return Refuse(out, "db is NULL");
  return Guard(out, BLOOMLINE_ROCKSDB_NOT_IN_FORCE, [&] {
    return bloomline::VerifyFilterPolicy(
        Unwrap(db).GetOptions(Unwrap(db, column_family)));
  });
}

void bloomline_rocksdb_report_init(bloomline_rocksdb_report* report,
                                   size_t struct_size) {
  bloomline::internal::InitStruct(report, struct_size);
}

int32_t bloomline_rocksdb_get_report(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family,
    bloomline_rocksdb_report* report, char* message, size_t message_size) {
  const Message out{message, message_size};
  if (db == nullptr) return Refuse(out, "db is NULL");
  if (report == nullptr) return Refuse(out, "report is NULL");
  if (report->struct_size < sizeof(*report)) {
    return Refuse(out, "report needs bloomline_rocksdb_report_init()");
  }
  return Guard(out, BLOOMLINE_ROCKSDB_ENGINE_ERROR, [&] {
    bloomline::FilterReport details;
    ROCKSDB_NAMESPACE::Status status = bloomline::GetFilterReport(
        Unwrap(db), Unwrap(db, column_family), &details);
    if (!status.ok()) return status;
    bloomline_rocksdb_report total = Total(details);
    total.struct_size = report->struct_size;
    *report = total;
    return status;
  });
}
