/* Writes a database as an application might: four column families, a
 * comparator and a merge operator of its own, and a merge left in the log.
 *
 * Usage: make_database FOLDER */

#include <rocksdb/c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bloomline_rocksdb.h"

enum { kOurs, kStock, kOwnOrder, kLastNone, kFamilies };
enum { kKeys = 20000 };

static char* error = NULL;

static void check(void) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", error);
  exit(1);
}

static void destroy(void* state) { (void)state; }

static const char* name(void* state) { return state; }

static int descending(void* state, const char* a, size_t a_size, const char* b,
                      size_t b_size) {
  (void)state;
  const int order = memcmp(b, a, a_size < b_size ? a_size : b_size);
  return order != 0 ? order : (a_size < b_size) - (a_size > b_size);
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const char* const names[kFamilies] = {"default", "stock", "own-order",
                                        "last\033[2J\nnone"};
  rocksdb_options_t* options[kFamilies];
  for (int i = 0; i < kFamilies; ++i) options[i] = rocksdb_options_create();

  if (bloomline_rocksdb_use_filter(options[kOurs], "bloomline.compact:10", 0,
                                   NULL) != BLOOMLINE_OK ||
      bloomline_rocksdb_use_filter(options[kLastNone],
                                   "bloomline.auto:10,last:none", 0,
                                   NULL) != BLOOMLINE_OK ||
      bloomline_rocksdb_use_scan_filter(options[kOurs], "lengths:4", NULL) !=
          BLOOMLINE_OK) {
    return 1;
  }
  rocksdb_get_options_from_string(
      options[kStock],
      "block_based_table_factory={filter_policy=bloomfilter:10}",
      options[kStock], &error);
  check();
  rocksdb_comparator_t* const comparator =
      rocksdb_comparator_create("app.Descending", destroy, descending, name);
  rocksdb_options_set_comparator(options[kOwnOrder], comparator);
  rocksdb_options_set_target_file_size_base(options[kOwnOrder], 16 << 10);
  /* Nothing reads the merged key, so the operator needs only its name. */
  rocksdb_options_set_merge_operator(
      options[kOwnOrder], rocksdb_mergeoperator_create("app.Merge", destroy,
                                                       NULL, NULL, NULL, name));
  rocksdb_options_set_create_if_missing(options[kOurs], 1);
  rocksdb_options_set_create_missing_column_families(options[kOurs], 1);

  rocksdb_column_family_handle_t* families[kFamilies];
  rocksdb_t* const db = rocksdb_open_column_families(
      options[kOurs], argv[1], kFamilies, names,
      (const rocksdb_options_t* const*)options, families, &error);
  check();
  rocksdb_writeoptions_t* const write = rocksdb_writeoptions_create();
  rocksdb_flushoptions_t* const flush = rocksdb_flushoptions_create();
  for (int i = 0; i < kFamilies; ++i) {
    /* Two tables that overlap, so that a compaction has work to do. */
    for (int half = 0; half < 2; ++half) {
      for (int number = half; number < kKeys; number += 2) {
        rocksdb_put_cf(db, write, families[i], (const char*)&number,
                       sizeof number, "", 0, &error);
      }
      rocksdb_flush_cf(db, flush, families[i], &error);
    }
  }
  rocksdb_compact_range_cf(db, families[kOwnOrder], NULL, 0, NULL, 0);
  rocksdb_compact_range_cf(db, families[kLastNone], NULL, 0, NULL, 0);
  rocksdb_merge_cf(db, write, families[kOwnOrder], "key", 3, "1", 1, &error);
  check();
  _Exit(0); /* As in a crash, or while the application still runs. */
}
