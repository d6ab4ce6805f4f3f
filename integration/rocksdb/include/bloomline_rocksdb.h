/* Bloomline's filter policies for programs that use RocksDB's C API.
 *
 *   rocksdb_block_based_options_set_block_cache(table, cache);
 *   rocksdb_block_based_options_set_cache_index_and_filter_blocks(table, 1);
 *   rocksdb_options_set_block_based_table_factory(options, table);
 *   const char* why;
 *   int32_t code = bloomline_rocksdb_use_filter(
 *       options, "bloomline.budget", 0, &why);
 *   if (code != BLOOMLINE_OK) fprintf(stderr, "%s\n", why);
 *
 * A spec such as "bloomline.budget" is NUL-terminated; docs/budget.md has the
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
 * it, and after setting the comparator. `block_cache_bytes` must be 0. After an
 * error, `options` is unchanged.
 *
 * For a budget, such as "bloomline.budget", call it on the database's options
 * as well as on each column family's. All that name one spec share a budget. */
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
  uint64_t scan_filter_files;
  uint64_t scan_filter_bytes; /* Not counted in `bytes`. */
} bloomline_rocksdb_report;

/* Zeroes `*report` and records its size. Pass sizeof *report. */
void bloomline_rocksdb_report_init(bloomline_rocksdb_report* report,
                                   size_t struct_size);

/* Fills an initialised `*report`. This reads the filter of each file
 * that we wrote. A NULL `column_family` means the default one. */
int32_t bloomline_rocksdb_get_report(
    rocksdb_t* db, rocksdb_column_family_handle_t* column_family,
    bloomline_rocksdb_report* report, const char** message);

/* ---- One budget of filter memory, spent where lookups miss. Since 1.1. ----
 *
 * bloomline/rocksdb_budget.h explains each call and field. */

typedef struct bloomline_rocksdb_budget bloomline_rocksdb_budget;

/* `spec` is like "bloomline.budget:5", for average bits per key, or
 * "bloomline.budget:512MiB". Sets `*budget` to NULL on failure. */
int32_t bloomline_rocksdb_budget_create(const char* spec,
                                        bloomline_rocksdb_budget** budget,
                                        const char** message);

/* Accepts NULL. Options and databases that use the budget keep it working. */
void bloomline_rocksdb_budget_destroy(bloomline_rocksdb_budget* budget);

/* Puts the default column family under `budget`. Call it after setting the
 * table factory and the comparator. */
int32_t bloomline_rocksdb_use_budget(const bloomline_rocksdb_budget* budget,
                                     rocksdb_options_t* options,
                                     const char** message);

/* The same for the column family `name`. Call it for each. */
int32_t bloomline_rocksdb_use_budget_cf(const bloomline_rocksdb_budget* budget,
                                        rocksdb_options_t* db_options,
                                        const char* name,
                                        rocksdb_options_t* family_options,
                                        const char** message);

/* Later releases may add fields at the end of these three. */
typedef struct {
  const char* database;
  const char* column_family;
  int32_t level;
  uint64_t files;
  uint64_t keys;
  double bits_per_key;
  double right_bits_per_key;
  double misses;
  double wasted_reads;
} bloomline_rocksdb_budget_level;

typedef struct {
  const char* database;
  const char* column_family;
  int32_t level;
  uint64_t file_number;
  double bits_per_key;
  double right_bits_per_key;
} bloomline_rocksdb_budget_file;

/* What it points to lasts until the thread's next report of either kind. */
typedef struct {
  uint64_t struct_size;
  uint64_t budget_bytes;
  uint64_t used_bytes;
  uint64_t earlier_bytes;
  uint64_t lookups;
  const bloomline_rocksdb_budget_level* const* levels;
  size_t level_count;
  const bloomline_rocksdb_budget_file* const* worst_files;
  size_t worst_file_count;
  const char* warnings; /* A line for each, or "". */
  /* Since 1.2. */
  uint64_t files;
  uint64_t resized_files;
  double wasted_reads;
  double wasted_reads_in_twice;
  double wasted_reads_in_half;
  double reloads;
  double reloaded_bytes;
  /* Since 1.3. */
  uint64_t bloomline_files;
  double earlier_wasted_reads;
  uint64_t seek_filter_bytes;
  double wasted_seek_reads;
  double wasted_seek_reads_in_twice;
  double saved_seek_reads;
  uint64_t seeks;
  const char* why_no_seek_filters; /* A line for each, or "". */
} bloomline_rocksdb_budget_report;

/* Zeroes `*report` and records its size. Pass sizeof *report. */
void bloomline_rocksdb_budget_report_init(
    bloomline_rocksdb_budget_report* report, size_t struct_size);

/* Fills an initialised `*report`. A NULL `budget` means that of the default
 * column family. This call and the next give BLOOMLINE_ROCKSDB_NOT_IN_FORCE if
 * `db` does not use `budget`. */
int32_t bloomline_rocksdb_get_budget_report(
    const bloomline_rocksdb_budget* budget, rocksdb_t* db,
    bloomline_rocksdb_budget_report* report, const char** message);

/* Rewrites the files whose stored filter is stock, missing or too thin, or
 * under
 * ",write:POLICY" is ours, up to `max_bytes` of them. No `families` means the
 * default one. `rewritten_bytes` may be NULL. */
int32_t bloomline_rocksdb_rewrite_worst_files(
    const bloomline_rocksdb_budget* budget, rocksdb_t* db,
    rocksdb_column_family_handle_t* const* families, size_t family_count,
    uint64_t max_bytes, uint64_t* rewritten_bytes, const char** message);

/* ---- Scans that skip files. Since 1.1. ----
 *
 * bloomline/rocksdb_scan.h explains each call. What it refuses gives
 * BLOOMLINE_INVALID_ARGUMENT here. */

/* `rule` is like "lengths:8+10+17" or "delimiter:/". Call it after setting the
 * comparator. */
int32_t bloomline_rocksdb_use_scan_filter(rocksdb_options_t* options,
                                          const char* rule,
                                          const char** message);

/* These set `*iterator` to one for the rocksdb_iter_* calls, or to NULL on
 * failure. Free it with rocksdb_iter_destroy(). `column_family` and
 * `transaction` may be NULL. For a database with transactions, `db` comes from
 * its get_base_db call. A range does not include `high`. */
int32_t bloomline_rocksdb_create_range_iterator(
    rocksdb_t* db, const rocksdb_readoptions_t* options,
    rocksdb_column_family_handle_t* column_family, const char* low,
    size_t low_size, const char* high, size_t high_size,
    rocksdb_transaction_t* transaction, rocksdb_iterator_t** iterator,
    const char** message);
int32_t bloomline_rocksdb_create_prefix_iterator(
    rocksdb_t* db, const rocksdb_readoptions_t* options,
    rocksdb_column_family_handle_t* column_family, const char* prefix,
    size_t prefix_size, rocksdb_transaction_t* transaction,
    rocksdb_iterator_t** iterator, const char** message);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* BLOOMLINE_ROCKSDB_C_H_ */
