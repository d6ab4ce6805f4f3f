/* Uses the policy from strict C99, on a new database in the folder argv[1]. */

#include <rocksdb/c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bloomline_rocksdb.h"

#define KEYS 5000

static const char* why = "";
static char* error;

#define CHECK(condition) Check(condition, #condition, __LINE__)

static void Check(int holds, const char* condition, int line) {
  if (holds && error == NULL) return;
  fprintf(stderr, "line %d: %s\n%s\n", line, condition, error ? error : why);
  exit(EXIT_FAILURE);
}

static rocksdb_options_t* OptionsFrom(const char* text) {
  rocksdb_options_t* base = rocksdb_options_create();
  rocksdb_options_t* options = rocksdb_options_create();
  rocksdb_options_set_create_if_missing(base, 1);
  rocksdb_options_enable_statistics(base);
  rocksdb_get_options_from_string(base, text, options, &error);
  CHECK(error == NULL);
  rocksdb_options_destroy(base);
  return options;
}

static void BadArgumentsAreRefused(void) {
  const int32_t invalid = BLOOMLINE_INVALID_ARGUMENT;
  rocksdb_options_t* options = OptionsFrom("");

  CHECK(bloomline_rocksdb_use_filter(options, "bloomline.auto:99", 0, &why) ==
        invalid);
  CHECK(strstr(why, "from 1 to 64") != NULL);
  CHECK(bloomline_rocksdb_use_filter(options, "blomline.auto:10", 0, NULL) ==
        invalid);
  CHECK(bloomline_rocksdb_use_filter(NULL, "bloomline.auto:10", 0, NULL) ==
        invalid);
  CHECK(bloomline_rocksdb_use_filter(options, NULL, 0, &why) == invalid);
  CHECK(bloomline_rocksdb_verify_options(NULL, NULL) == invalid);
  CHECK(bloomline_rocksdb_verify_db(NULL, NULL, NULL) == invalid);
  CHECK(bloomline_rocksdb_get_report(NULL, NULL, NULL, NULL) == invalid);
  rocksdb_options_destroy(options);

  options = OptionsFrom("table_factory=PlainTable");
  CHECK(bloomline_rocksdb_use_filter(options, "bloomline.auto:10", 0, &why) ==
        invalid);
  CHECK(strstr(why, "not block-based") != NULL);
  rocksdb_options_destroy(options);
}

static int32_t VerifyOptionString(const char* text) {
  rocksdb_options_t* options = OptionsFrom(text);
  const int32_t code = bloomline_rocksdb_verify_options(options, &why);
  rocksdb_options_destroy(options);
  return code;
}

static void ADroppedPolicyIsAnError(void) {
  CHECK(bloomline_rocksdb_register(&why) == BLOOMLINE_OK);
  CHECK(strcmp(why, "ok") == 0);
  CHECK(VerifyOptionString(
            "block_based_table_factory={filter_policy=bloomline.auto:10}") ==
        BLOOMLINE_OK);
  CHECK(VerifyOptionString(
            "block_based_table_factory={filter_policy=blomline.auto:10}") ==
        BLOOMLINE_ROCKSDB_NOT_IN_FORCE);
}

/* Writes the even numbers to a file, and then reads all of them. */
static void WriteAndRead(rocksdb_t* db) {
  rocksdb_writeoptions_t* write = rocksdb_writeoptions_create();
  rocksdb_flushoptions_t* flush = rocksdb_flushoptions_create();
  rocksdb_readoptions_t* read = rocksdb_readoptions_create();
  for (int i = 0; i < 2 * KEYS; i += 2) {
    rocksdb_put(db, write, (const char*)&i, sizeof i, "v", 1, &error);
  }
  rocksdb_flush(db, flush, &error);
  for (int i = 0; i < 2 * KEYS; ++i) {
    size_t size = 0;
    char* value =
        rocksdb_get(db, read, (const char*)&i, sizeof i, &size, &error);
    CHECK((value != NULL) == (i % 2 == 0));
    rocksdb_free(value);
  }
  rocksdb_readoptions_destroy(read);
  rocksdb_flushoptions_destroy(flush);
  rocksdb_writeoptions_destroy(write);
}

static void CheckReport(rocksdb_t* db) {
  /* As a client built against a later header would pass it. */
  struct {
    bloomline_rocksdb_report known;
    uint64_t later_field;
  } longer;
  bloomline_rocksdb_report* report = &longer.known;

  memset(&longer, 0, sizeof longer);
  CHECK(bloomline_rocksdb_get_report(db, NULL, report, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  longer.later_field = 7;
  bloomline_rocksdb_report_init(report, sizeof longer);
  CHECK(bloomline_rocksdb_get_report(db, NULL, report, &why) == BLOOMLINE_OK);
  CHECK(longer.later_field == 0);
  CHECK(report->files == 1 && report->bloomline_files == 1);
  CHECK(report->files_without_filter == 0);
  CHECK(report->unread_files == 0 && strcmp(report->warnings, "") == 0);
  CHECK(report->keys == KEYS && report->bytes < KEYS);
  CHECK(report->expected_rate > 0.018 && report->expected_rate < 0.021);
  CHECK(report->observed_rate > 0.01 && report->observed_rate < 0.03);

  bloomline_rocksdb_report_init(report, 64); /* Its size in 1.0. */
  memset((char*)&longer + 64, 7, 1);
  CHECK(bloomline_rocksdb_get_report(db, NULL, report, &why) == BLOOMLINE_OK);
  CHECK(report->files == 1 && ((char*)&longer)[64] == 7);
}

static void ThePolicyIsInForce(const char* folder) {
  rocksdb_options_t* plain = OptionsFrom("");
  rocksdb_options_t* options = OptionsFrom("");
  rocksdb_column_family_handle_t* other;
  rocksdb_t* db;

  CHECK(bloomline_rocksdb_use_filter(options, "bloomline.compact:2%", 8 << 20,
                                     &why) == BLOOMLINE_INVALID_ARGUMENT);
  CHECK(strstr(why, "block_cache_bytes must be 0") != NULL);
  CHECK(bloomline_rocksdb_use_filter(options, "bloomline.compact:2%", 0,
                                     &why) == BLOOMLINE_OK);
  rocksdb_destroy_db(options, folder, &error);
  db = rocksdb_open(options, folder, &error);
  CHECK(db != NULL);
  CHECK(bloomline_rocksdb_verify_db(db, NULL, &why) == BLOOMLINE_OK);
  CHECK(bloomline_rocksdb_verify_db_spec(db, NULL, "bloomline.compact:2%",
                                         &why) == BLOOMLINE_OK);
  CHECK(bloomline_rocksdb_verify_db_spec(db, NULL, "bloomline.auto:10", &why) ==
        BLOOMLINE_ROCKSDB_NOT_IN_FORCE);
  CHECK(bloomline_rocksdb_verify_options_spec(options, "bloomline.compact:2%",
                                              &why) == BLOOMLINE_OK);
  CHECK(bloomline_rocksdb_verify_options_spec(options, NULL, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  WriteAndRead(db);
  CheckReport(db);

  other = rocksdb_create_column_family(db, plain, "other", &error);
  CHECK(bloomline_rocksdb_verify_db(db, other, &why) ==
        BLOOMLINE_ROCKSDB_NOT_IN_FORCE);
  rocksdb_column_family_handle_destroy(other);
  rocksdb_close(db);
  rocksdb_destroy_db(options, folder, &error);
  rocksdb_options_destroy(options);
  rocksdb_options_destroy(plain);
}

static void ABudgetReportsAndRewrites(const char* folder) {
  rocksdb_options_t* options = OptionsFrom("");
  bloomline_rocksdb_budget* budget;
  bloomline_rocksdb_budget_report report;
  uint64_t rewritten = 0;
  rocksdb_t* db;

  CHECK(bloomline_rocksdb_budget_create("bloomline.budget:99", &budget, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(budget == NULL);
  CHECK(bloomline_rocksdb_use_budget(NULL, options, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_rocksdb_budget_create("bloomline.budget:5", &budget, &why) ==
        BLOOMLINE_OK);
  bloomline_rocksdb_budget_report_init(&report, sizeof report);

  db = rocksdb_open(options, folder, &error);
  CHECK(db != NULL);
  WriteAndRead(db);
  CHECK(bloomline_rocksdb_get_budget_report(budget, db, &report, &why) ==
        BLOOMLINE_ROCKSDB_NOT_IN_FORCE);
  rocksdb_close(db);

  CHECK(bloomline_rocksdb_use_budget(budget, options, &why) == BLOOMLINE_OK);
  db = rocksdb_open(options, folder, &error);
  CHECK(db != NULL);
  CHECK(bloomline_rocksdb_get_budget_report(budget, db, &report, &why) ==
        BLOOMLINE_OK);
  CHECK(report.used_bytes == 0 && report.worst_file_count == 1);
  CHECK(strcmp(report.worst_files[0]->column_family, "default") == 0);
  CHECK(bloomline_rocksdb_rewrite_worst_files(
            budget, db, NULL, 0, 1 << 20, &rewritten, &why) == BLOOMLINE_OK);
  CHECK(bloomline_rocksdb_get_budget_report(budget, db, &report, &why) ==
        BLOOMLINE_OK);
  CHECK(rewritten > 0 && report.worst_file_count == 0);
  CHECK(report.level_count == 1 && report.levels[0]->keys == KEYS);
  CHECK(report.levels[0]->bits_per_key > 2 &&
        report.used_bytes <= report.budget_bytes);
  /* A program that was built with release 1.1 has a shorter struct. */
  bloomline_rocksdb_budget_report_init(&report, 80);
  report.resized_files = 99;
  CHECK(bloomline_rocksdb_get_budget_report(NULL, db, &report, &why) ==
        BLOOMLINE_OK);
  CHECK(report.used_bytes > 0 && report.resized_files == 99);
  CHECK(strcmp(report.warnings, "") == 0);

  bloomline_rocksdb_budget_destroy(budget);
  WriteAndRead(db);
  rocksdb_close(db);
  rocksdb_destroy_db(options, folder, &error);
  rocksdb_options_destroy(options);
}

static int CompareBytes(void* state, const char* a, size_t a_size,
                        const char* b, size_t b_size) {
  const int order = memcmp(a, b, a_size < b_size ? a_size : b_size);
  (void)state;
  return order != 0 ? order : (a_size > b_size) - (a_size < b_size);
}
static void KeepState(void* state) { (void)state; }
static const char* NameOf(void* state) { return state; }

static void ACustomComparatorNeedsATransform(void) {
  static char name[] = "custom";
  rocksdb_options_t* options = OptionsFrom("");
  rocksdb_comparator_t* comparator =
      rocksdb_comparator_create(name, KeepState, CompareBytes, NameOf);
  bloomline_rocksdb_budget* budget;

  rocksdb_options_set_comparator(options, comparator);
  CHECK(bloomline_rocksdb_use_filter(options, "bloomline.auto:10", 0, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(strstr(why, "transform:none") != NULL);
  CHECK(bloomline_rocksdb_budget_create("bloomline.budget:5", &budget, &why) ==
        BLOOMLINE_OK);
  CHECK(bloomline_rocksdb_use_budget(budget, options, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_rocksdb_use_filter(options,
                                     "bloomline.auto:10,transform:none", 0,
                                     &why) == BLOOMLINE_OK);
  bloomline_rocksdb_budget_destroy(budget);
  rocksdb_options_destroy(options);
  rocksdb_comparator_destroy(comparator);
}

static int CountRows(rocksdb_iterator_t* row) {
  int rows = 0;
  for (rocksdb_iter_seek_to_last(row); rocksdb_iter_valid(row);
       rocksdb_iter_prev(row)) {
    ++rows;
  }
  rocksdb_iter_get_error(row, &error);
  rocksdb_iter_destroy(row);
  return rows;
}

static void ScansStayInTheirBounds(const char* folder) {
  rocksdb_options_t* options = OptionsFrom("");
  rocksdb_readoptions_t* read = rocksdb_readoptions_create();
  rocksdb_writeoptions_t* write = rocksdb_writeoptions_create();
  rocksdb_optimistictransaction_options_t* optimistic =
      rocksdb_optimistictransaction_options_create();
  rocksdb_optimistictransactiondb_t* transactions;
  rocksdb_transaction_t* transaction;
  bloomline_rocksdb_report report;
  rocksdb_iterator_t* row;
  rocksdb_t* db;

  CHECK(bloomline_rocksdb_use_scan_filter(options, "lengths:0", &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(bloomline_rocksdb_use_scan_filter(options, "lengths:2", &why) ==
        BLOOMLINE_OK);
  transactions = rocksdb_optimistictransactiondb_open(options, folder, &error);
  CHECK(transactions != NULL);
  db = rocksdb_optimistictransactiondb_get_base_db(transactions);
  WriteAndRead(db);
  bloomline_rocksdb_report_init(&report, sizeof report);
  CHECK(bloomline_rocksdb_get_report(db, NULL, &report, &why) == BLOOMLINE_OK);
  CHECK(report.scan_filter_files == 1 && report.scan_filter_bytes > KEYS / 2);

  CHECK(bloomline_rocksdb_create_range_iterator(db, read, NULL, "\2\1", 2,
                                                "\2\4", 2, NULL, &row,
                                                &why) == BLOOMLINE_OK);
  CHECK(CountRows(row) == 3);
  CHECK(bloomline_rocksdb_create_prefix_iterator(db, read, NULL, NULL, 1, NULL,
                                                 &row, &why) ==
        BLOOMLINE_INVALID_ARGUMENT);
  CHECK(row == NULL);

  transaction = rocksdb_optimistictransaction_begin(transactions, write,
                                                    optimistic, NULL);
  rocksdb_transaction_put(transaction, "\2\1mine", 6, "", 0, &error);
  CHECK(bloomline_rocksdb_create_prefix_iterator(db, read, NULL, "\2\1", 2,
                                                 transaction, &row,
                                                 &why) == BLOOMLINE_OK);
  CHECK(CountRows(row) == 2);

  rocksdb_transaction_destroy(transaction);
  rocksdb_optimistictransactiondb_close_base_db(db);
  rocksdb_optimistictransactiondb_close(transactions);
  rocksdb_destroy_db(options, folder, &error);
  rocksdb_optimistictransaction_options_destroy(optimistic);
  rocksdb_writeoptions_destroy(write);
  rocksdb_readoptions_destroy(read);
  rocksdb_options_destroy(options);
}

int main(int argc, char** argv) {
  const int32_t code = bloomline_rocksdb_register(&why);
  if (code == BLOOMLINE_ROCKSDB_VERSION_MISMATCH) {
    printf("refused: %s\n", why);
    return EXIT_FAILURE;
  }
  CHECK(code == BLOOMLINE_OK);
  CHECK(argc == 2);
  BadArgumentsAreRefused();
  ADroppedPolicyIsAnError();
  ThePolicyIsInForce(argv[1]);
  ACustomComparatorNeedsATransform();
  ABudgetReportsAndRewrites(argv[1]);
  ScansStayInTheirBounds(argv[1]);
  return EXIT_SUCCESS;
}
