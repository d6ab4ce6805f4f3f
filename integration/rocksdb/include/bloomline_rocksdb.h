/* Bloomline's filter policies for programs that use RocksDB's C API.
 *
 *   const char* why;
 *   int32_t code = bloomline_rocksdb_use_filter(
 *       options, "bloomline.auto:10", 0, &why);
 *   if (code != BLOOMLINE_OK) fprintf(stderr, "%s\n", why);
 *
 * A spec such as "bloomline.auto:10" is NUL-terminated; docs/rocksdb.md has the
 * grammar. The conventions are those of bloomline.h, but a message lasts only
 * until the thread's next call to this library. All calls are thread-safe as
 * far as the RocksDB objects passed to them are.
 */

#ifndef BLOOMLINE_ROCKSDB_C_H_
#define BLOOMLINE_ROCKSDB_C_H_

#include <rocksdb/c.h>

#include "bloomline/bloomline.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Error codes, beside those of bloomline.h. */

/* The RocksDB in this process is not the one Bloomline was compiled for. */
#define BLOOMLINE_ROCKSDB_VERSION_MISMATCH 100
/* The options hold no Bloomline policy, or not the one expected. */
#define BLOOMLINE_ROCKSDB_NOT_IN_FORCE 101
/* RocksDB reported an error, say while reading a file. */
#define BLOOMLINE_ROCKSDB_ENGINE_ERROR 102

/* Sets the filter policy of `options` and keeps its other table options. Call
 * it after rocksdb_options_set_block_based_table_factory(), which would undo
 * it. A `block_cache_bytes` of 0 leaves the block cache alone; any other
 * replaces it with a new LRU cache that aligns blocks to cache lines. After an
 * error, `options` is unchanged. */
int32_t bloomline_rocksdb_use_filter(rocksdb_options_t* options,
                                     const char* spec, size_t block_cache_bytes,
                                     const char** message);

/* Lets option strings and OPTIONS files name our policies. Loading the shared
 * library does so too, as do the calls that take a spec; calling it again is
 * harmless. */
int32_t bloomline_rocksdb_register(const char** message);

/* RocksDB drops a mistyped or unregistered policy from an option string, an
 * OPTIONS file or rocksdb_set_options() without an error, and may keep the
 * earlier one. These calls make that an error. */

/* Succeeds if `options` holds the policy with exactly this `spec`. */
int32_t bloomline_rocksdb_verify_options_spec(const rocksdb_options_t* options,
                                              const char* spec,
                                              const char** message);

/* Succeeds if an open column family writes its files under exactly this `spec`.
 * A NULL `column_family` means the default one. */
int32_t bloomline_rocksdb_verify_db_spec(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family,
    const char* spec, const char** message);

/* The same two, but any Bloomline policy will do. */
int32_t bloomline_rocksdb_verify_options(const rocksdb_options_t* options,
                                         const char** message);
int32_t bloomline_rocksdb_verify_db(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family,
    const char** message);

/* The filters that a column family's live files have. Later releases may add
 * fields at the end. */
typedef struct {
  uint64_t struct_size;
  uint64_t files;           /* All live files, read or not. */
  uint64_t bloomline_files; /* Written under our policy, and lacking nothing. */
  uint64_t files_without_filter;
  uint64_t keys;  /* Whole keys and prefixes, in the filters of any policy. */
  uint64_t bytes; /* The size of those filters. */
  double expected_rate; /* Of our filters, averaged over keys; -1 if none. */
  double observed_rate; /* From RocksDB's statistics; -1 if they lack it. */

  /* Since 1.1. */
  uint64_t files_unfiltered_on_purpose; /* Among files_without_filter. */
  uint64_t unread_files; /* Deleted before the report came to them. */
  /* A line for each thing that needs attention, or "". It lasts until the
   * thread's next report. */
  const char* warnings;
} bloomline_rocksdb_report;

/* Zeroes `*report` and records its size. Pass sizeof *report. */
void bloomline_rocksdb_report_init(bloomline_rocksdb_report* report,
                                   size_t struct_size);

/* Fills an initialised `*report`. This reads the index and filter of each file
 * that we wrote. A NULL `column_family` means the default one. */
int32_t bloomline_rocksdb_get_report(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family,
    bloomline_rocksdb_report* report, const char** message);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* BLOOMLINE_ROCKSDB_C_H_ */
