/* A toy LSM tree. It writes sorted table files with a filter block in each, and
 * then looks keys up, hashing each once and skipping the files that lack it.
 *
 * Usage: example_sorted_tables FOLDER
 *
 * A file is its sorted records, the filter block, and a trailer.
 */

#include <bloomline/bloomline.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TABLES 4
#define RECORDS 10000 /* In each table. */

typedef struct {
  char key[16];
  long value;
} Record;

typedef struct {
  uint64_t block_size;
  uint64_t block_checksum;
} Trailer;

typedef struct {
  FILE* file;
  void* block; /* The reader borrows it. */
  bloomline_reader filter;
  long searches;
} Table;

static void Require(bool ok, const char* cause) {
  if (ok) return;
  fprintf(stderr, "sorted_tables: %s\n", cause);
  exit(EXIT_FAILURE);
}

static void RequireOk(int32_t code) {
  Require(code == BLOOMLINE_OK, bloomline_error_message(code));
}

static void ReadAt(FILE* file, long offset, int origin, void* to, size_t size) {
  Require(fseek(file, offset, origin) == 0 && fread(to, size, 1, file) == 1,
          "cannot read a table");
}

static Record MakeRecord(int number) {
  Record record = {{0}, number};
  snprintf(record.key, sizeof record.key, "user%08d", number);
  return record;
}

/* The tables' key ranges overlap, so that only a filter can rule one out. */
static void WriteTable(const char* path, int first,
                       const bloomline_sizing* sizing) {
  FILE* file = fopen(path, "wb");
  Require(file != NULL, "cannot create a table in that folder");
  bloomline_builder* builder;
  RequireOk(bloomline_builder_create(sizing, 0, &builder, NULL));
  for (int i = 0; i < RECORDS; ++i) {
    const Record record = MakeRecord(first + i * 2 * TABLES);
    fwrite(&record, sizeof record, 1, file);
    bloomline_builder_add(builder, record.key, strlen(record.key));
  }

  size_t size;
  RequireOk(bloomline_builder_prepare(builder, &size, NULL));
  void* block = malloc(size);
  Require(block != NULL, "out of memory");
  RequireOk(bloomline_builder_finish(builder, block, size, &size, NULL));
  bloomline_builder_destroy(builder);

  const Trailer trailer = {size, bloomline_hash(block, size)};
  fwrite(block, size, 1, file);
  fwrite(&trailer, sizeof trailer, 1, file);
  free(block);
  Require(!ferror(file) && fclose(file) == 0, "cannot write a table");
  printf("%s: %.1f filter bits per key\n", path, 8.0 * (double)size / RECORDS);
}

static Table OpenTable(const char* path) {
  Table table = {.file = fopen(path, "rb")};
  Require(table.file != NULL, "cannot open a table");
  Trailer trailer;
  ReadAt(table.file, -(long)sizeof trailer, SEEK_END, &trailer, sizeof trailer);
  const size_t size = trailer.block_size;
  table.block = malloc(size);
  Require(table.block != NULL, "out of memory");
  ReadAt(table.file, RECORDS * sizeof(Record), SEEK_SET, table.block, size);

  /* Opening checks only the footer, and other damage could lose keys. */
  Require(bloomline_hash(table.block, size) == trailer.block_checksum,
          "a filter block is damaged");
  RequireOk(bloomline_reader_open(table.block, size, 0, &table.filter, NULL));
  return table;
}

/* The slow part, which a filter saves. */
static bool SearchFile(Table* table, const char* key, long* value) {
  ++table->searches;
  for (long low = 0, high = RECORDS; low < high;) {
    const long middle = (low + high) / 2;
    Record record;
    ReadAt(table->file, middle * (long)sizeof record, SEEK_SET, &record,
           sizeof record);
    const int order = strcmp(key, record.key);
    if (order == 0) {
      *value = record.value;
      return true;
    }
    if (order < 0) high = middle;
    if (order > 0) low = middle + 1;
  }
  return false;
}

static bool Get(Table* tables, const char* key, long* value) {
  const uint64_t hash = bloomline_hash(key, strlen(key));
  for (Table* table = tables; table != tables + TABLES; ++table) {
    if (bloomline_reader_may_contain_hash(&table->filter, hash) &&
        SearchFile(table, key, value)) {
      return true;
    }
  }
  return false;
}

int main(int argc, char** argv) {
  Require(argc == 2, "give the folder to write the tables in");
  bloomline_sizing target;
  RequireOk(
      bloomline_sizing_for_rate(BLOOMLINE_LAYOUT_COMPACT, 0.01, &target, NULL));

  Table tables[TABLES];
  for (int i = 0; i < TABLES; ++i) {
    const int32_t run =
        i == TABLES - 1 ? BLOOMLINE_RUN_LAST : BLOOMLINE_RUN_UPPER;
    bloomline_sizing sizing;
    RequireOk(bloomline_sizing_for_run(&target, run, &sizing, NULL));
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%d.table", argv[1], i);
    WriteTable(path, 2 * i, &sizing);
    tables[i] = OpenTable(path);
  }

  /* The even numbers were written. */
  const int lookups = 2 * TABLES * RECORDS;
  for (int number = 0; number < lookups; ++number) {
    long value = -1;
    const bool found = Get(tables, MakeRecord(number).key, &value);
    Require(number % 2 == 0 ? value == number : !found, "a lookup went wrong");
  }

  long wasted = -lookups / 2;
  for (int i = 0; i < TABLES; ++i) {
    wasted += tables[i].searches;
    fclose(tables[i].file);
    free(tables[i].block);
  }
  printf("%d lookups searched a file in vain %ld times\n", lookups, wasted);
  Require(wasted < lookups / 100, "the filters skipped too few files");
  return EXIT_SUCCESS;
}
