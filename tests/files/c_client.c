/* Uses the shared libraries as a C program would. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "bloomline_files.h"

static const char* message = "";

#define EXPECT(condition) expect(condition, #condition)

static void expect(bool holds, const char* condition) {
  if (holds) return;
  fprintf(stderr, "failed: %s (last message: %s)\n", condition, message);
  exit(1);
}

static void round_trip(const bloomline_filter* filter, int32_t format,
                       int32_t lz4) {
  bloomline_save_options save;
  bloomline_load_options load;
  bloomline_filter* copy = NULL;
  bloomline_save_options_init(&save, 16); /* Its size in 1.0. */
  bloomline_load_options_init(&load, 24); /* Its size in 1.0. */
  save.min_keys = UINT64_MAX; /* Beyond that size, so it must not be read. */
  save.format = load.format = format;
  save.lz4 = lz4;
  EXPECT(!bloomline_filter_save_file(filter, "f", &save, &message));

  EXPECT(!bloomline_filter_open_file("f", &load, &copy, &message));
  EXPECT(bloomline_filter_read_only(copy) == (!format && !lz4));
  EXPECT(bloomline_filter_may_contain(copy, "one", 3));
  EXPECT(!bloomline_filter_may_contain(copy, "two", 3));
  bloomline_filter_destroy(copy);

  EXPECT(!bloomline_filter_map_file("f", &load, &copy, &message));
  EXPECT(bloomline_filter_read_only(copy) == (!format && !lz4));
  EXPECT(bloomline_filter_may_contain(copy, "one", 3));
  bloomline_filter_destroy(copy);

  EXPECT(!bloomline_filter_load_file("f", &load, &copy, &message));
  EXPECT(!bloomline_filter_add(copy, "two", 3, NULL));
  bloomline_filter_destroy(copy);

  load.max_bytes = 100;
  EXPECT(bloomline_filter_open_file("f", &load, &copy, &message) ==
         BLOOMLINE_LIMIT_EXCEEDED);
  EXPECT(copy == NULL);
}

static void bad_calls(const bloomline_filter* filter) {
  struct {
    bloomline_save_options known;
    uint64_t newer;
  } options = {{0, 0, 0, 0, 0, 0}, 0};
  bloomline_filter* copy = NULL;
  const int32_t invalid = BLOOMLINE_INVALID_ARGUMENT;
  EXPECT(bloomline_filter_save_file(NULL, "f", NULL, NULL) == invalid);
  EXPECT(bloomline_filter_save_file(filter, NULL, NULL, NULL) == invalid);
  EXPECT(bloomline_filter_save_file(filter, "f", &options.known, NULL) ==
         invalid);
  EXPECT(bloomline_filter_open_file(NULL, NULL, &copy, NULL) == invalid);
  EXPECT(bloomline_filter_load_file("f", NULL, NULL, NULL) == invalid);
  EXPECT(bloomline_filter_update_file("f", NULL, NULL, NULL, NULL) == invalid);

  bloomline_save_options_init(&options.known, sizeof options);
  EXPECT(!bloomline_filter_save_file(filter, "f", &options.known, &message));
  options.newer = 1;
  EXPECT(bloomline_filter_save_file(filter, "f", &options.known, &message) ==
         BLOOMLINE_UNSUPPORTED);

  EXPECT(bloomline_filter_open_file("gone", NULL, &copy, &message) ==
         BLOOMLINE_IO_ERROR);
  EXPECT(errno == ENOENT && strcmp(message, strerror(ENOENT)) == 0);
}

static int32_t add_key(void* key, bloomline_filter** filter) {
  return bloomline_filter_add(*filter, key, strlen(key), NULL);
}

static int32_t give_up(void* context, bloomline_filter** filter) {
  (void)context;
  bloomline_filter_add(*filter, "never", 5, NULL);
  return BLOOMLINE_UNSUPPORTED;
}

static void two_writers(const bloomline_filter* filter) {
  bloomline_filter* copy = NULL;
  EXPECT(!bloomline_filter_save_file(filter, "g", NULL, &message));
  EXPECT(!bloomline_filter_load_file("g", NULL, &copy, &message));
  EXPECT(!bloomline_filter_update_file("g", NULL, add_key, "two", &message));
  EXPECT(bloomline_filter_save_file(copy, "g", NULL, &message) ==
         BLOOMLINE_CONFLICT);
  bloomline_filter_destroy(copy);
  EXPECT(bloomline_filter_update_file("g", NULL, give_up, NULL, &message) ==
         BLOOMLINE_UNSUPPORTED);

  EXPECT(!bloomline_filter_open_file("g", NULL, &copy, &message));
  EXPECT(!truncate("g", 0));
  EXPECT(bloomline_filter_may_contain(copy, "two", 3));
  EXPECT(!bloomline_filter_may_contain(copy, "never", 5));
  bloomline_filter_destroy(copy);
  EXPECT(!unlink("g"));
}

static void refusals(const bloomline_filter* filter) {
  bloomline_filter_options options;
  bloomline_save_options save;
  bloomline_filter* empty = NULL;
  bloomline_filter_options_init(&options, sizeof options);
  bloomline_save_options_init(&save, sizeof save);
  EXPECT(!bloomline_filter_create(&options, &empty, &message));

  FILE* const list = fopen("list", "w");
  EXPECT(list != NULL && fputs("a key\n", list) >= 0 && !fclose(list));
  EXPECT(bloomline_filter_save_file(filter, "list", &save, &message) ==
         BLOOMLINE_UNKNOWN_FORMAT);
  save.force = 1;
  EXPECT(!bloomline_filter_save_file(filter, "list", &save, &message));

  EXPECT(bloomline_filter_save_file(empty, "list", &save, &message) ==
         BLOOMLINE_LIMIT_EXCEEDED);
  save.min_keys = 2;
  EXPECT(bloomline_filter_save_file(filter, "list", &save, &message) ==
         BLOOMLINE_LIMIT_EXCEEDED);
  save.min_keys = 0;
  save.allow_empty = 1;
  EXPECT(!bloomline_filter_save_file(empty, "list", &save, &message));
  bloomline_filter_destroy(empty);
  EXPECT(!unlink("list"));
}

static void full_disk(const bloomline_filter* filter) {
  struct rlimit limit;
  EXPECT(!getrlimit(RLIMIT_FSIZE, &limit));
  const struct rlimit small = {500, limit.rlim_max};
  signal(SIGXFSZ, SIG_IGN);
  EXPECT(!setrlimit(RLIMIT_FSIZE, &small));
  const int32_t code = bloomline_filter_save_file(filter, "f", NULL, &message);
  EXPECT(!setrlimit(RLIMIT_FSIZE, &limit));
  EXPECT(code == BLOOMLINE_IO_ERROR && errno == EFBIG);
  EXPECT(strcmp(message, strerror(EFBIG)) == 0);
}

int main(void) {
  char folder[] = "/tmp/bloomline-XXXXXX";
  bloomline_filter_options options;
  bloomline_filter* filter = NULL;
  EXPECT(mkdtemp(folder) != NULL && !chdir(folder));
  bloomline_filter_options_init(&options, sizeof options);
  options.kind = BLOOMLINE_KIND_CLASSIC;
  options.capacity = 1000;
  EXPECT(!bloomline_filter_create(&options, &filter, &message));
  EXPECT(!bloomline_filter_add(filter, "one", 3, NULL));

  for (int32_t lz4 = 0; lz4 <= 1; ++lz4) {
    round_trip(filter, BLOOMLINE_FORMAT_CONTAINER, lz4);
    round_trip(filter, BLOOMLINE_FORMAT_GUAVA, lz4);
  }
  bad_calls(filter);
  two_writers(filter);
  refusals(filter);
  full_disk(filter);

  bloomline_filter_destroy(filter);
  EXPECT(!unlink("f") && !rmdir(folder));
  return 0;
}
