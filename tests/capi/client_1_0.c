/* A C99 client of release 1.0. DO NOT EDIT: every later 1.x must compile and
 * run it. It spells out the numbers that such a client has compiled in, which
 * abidiff cannot see, and makes each call of the block API. */

#include <bloomline/bloomline.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEYS 2000
#define CHECK(condition) Check(condition, #condition, __LINE__)

static void Check(bool holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, condition);
  exit(EXIT_FAILURE);
}

static void CheckConstants(void) {
  CHECK(BLOOMLINE_OK == 0);
  CHECK(BLOOMLINE_INVALID_ARGUMENT == 1);
  CHECK(BLOOMLINE_OUT_OF_MEMORY == 2);
  CHECK(BLOOMLINE_LIMIT_EXCEEDED == 3);
  CHECK(BLOOMLINE_BUFFER_TOO_SMALL == 4);
  CHECK(BLOOMLINE_UNKNOWN_FORMAT == 5);
  CHECK(BLOOMLINE_CORRUPTION == 6);
  CHECK(BLOOMLINE_UNSUPPORTED == 7);
  CHECK(BLOOMLINE_TRANSFORM_MISMATCH == 8);
  CHECK(BLOOMLINE_IO_ERROR == 9);
  CHECK(BLOOMLINE_LAYOUT_BLOOM == 1 && BLOOMLINE_LAYOUT_COMPACT == 2);
  CHECK(BLOOMLINE_RUN_UPPER == 0 && BLOOMLINE_RUN_LAST == 1);
  CHECK(sizeof(bloomline_sizing) == 128 && sizeof(bloomline_reader) == 256);

  CHECK(BLOOMLINE_VERSION_MAJOR == 1);
  CHECK(strncmp(bloomline_version(), "1.", 2) == 0);
  CHECK(bloomline_format_version() >= 1);
  CHECK(bloomline_instruction_set()[0] != '\0');
  CHECK(strcmp(bloomline_error_message(0), "ok") == 0);
  CHECK(bloomline_hash("", 0) == UINT64_C(0x2d06800538d394c2));
  CHECK(bloomline_hash("abc", 3) == UINT64_C(0x78af5f94892f3950));
}

static void CheckSizing(void) {
  bloomline_sizing target, upper, last;
  CHECK(bloomline_sizing_for_bits_per_key(1, 10, &target, NULL) == 0);
  CHECK(bloomline_sizing_layout(&target) == 1);
  CHECK(bloomline_sizing_bits_per_key(&target) == 10);
  CHECK(bloomline_sizing_estimate_bytes(&target, 8000) / 100 == 100);
  CHECK(bloomline_sizing_estimate_keys(&target, 10100) / 100 == 80);

  CHECK(bloomline_sizing_for_run(&target, 0, &upper, NULL) == 0);
  CHECK(bloomline_sizing_for_run(&target, 1, &last, NULL) == 0);
  CHECK(bloomline_sizing_rate(&upper) < 0.002);
  CHECK(bloomline_sizing_bits_per_key(&upper) <= 10);
  CHECK(bloomline_sizing_rate(&last) < 0.01);
  CHECK(bloomline_sizing_bits_per_key(&last) < 7.5);
  CHECK(bloomline_sizing_for_rate(2, 1, &target, NULL) == 1);
}

/* The first half are added. */
static char texts[2 * KEYS][16];
static const char* keys[2 * KEYS];
static size_t sizes[2 * KEYS];
static uint64_t hashes[2 * KEYS];

static size_t Build(int32_t layout, void* block, size_t capacity) {
  bloomline_sizing sizing;
  bloomline_builder* builder;
  size_t planned, size;
  CHECK(bloomline_sizing_for_rate(layout, 0.01, &sizing, NULL) == 0);
  CHECK(bloomline_builder_create(&sizing, 42, &builder, NULL) == 0);
  CHECK(bloomline_builder_add(builder, NULL, 1) == 1);
  bloomline_builder_reset(builder);
  CHECK(bloomline_builder_add(builder, keys[0], sizes[0]) == 0);
  CHECK(bloomline_builder_add_hash(builder, hashes[1]) == 0);
  CHECK(bloomline_builder_add_batch(builder, keys + 2, sizes + 2, 998) == 0);
  CHECK(bloomline_builder_add_hash_batch(builder, hashes + 1000, 1000) == 0);
  CHECK(bloomline_builder_key_count(builder) == KEYS);
  CHECK(bloomline_builder_prepare(builder, &planned, NULL) == 0);
  CHECK(bloomline_builder_finish(builder, block, 10, &size, NULL) == 4);
  CHECK(bloomline_builder_finish(builder, block, capacity, &size, NULL) == 0);
  CHECK(size == planned && bloomline_builder_key_count(builder) == 0);
  bloomline_builder_destroy(builder);
  return size;
}

static void CheckLayout(int32_t layout) {
  char block[4096];
  const size_t size = Build(layout, block, sizeof block);
  bloomline_reader reader;
  const char* message;
  CHECK(bloomline_reader_open(block, size - 1, 42, &reader, NULL) == 5);
  CHECK(bloomline_reader_open(block + 64, size - 64, 42, &reader, NULL) == 6);
  CHECK(bloomline_reader_open(block, size, 0, &reader, NULL) == 8);
  CHECK(bloomline_reader_open(block, size, 42, &reader, &message) == 0);
  CHECK(strcmp(message, "ok") == 0);

  bool by_key[2 * KEYS], by_hash[2 * KEYS];
  int maybes = 0;
  CHECK(bloomline_reader_may_contain_batch(&reader, keys, sizes, 2 * KEYS,
                                           by_key) == 0);
  CHECK(bloomline_reader_may_contain_hash_batch(&reader, hashes, 2 * KEYS,
                                                by_hash) == 0);
  for (int i = 0; i < 2 * KEYS; ++i) {
    const bool maybe = bloomline_reader_may_contain(&reader, keys[i], sizes[i]);
    CHECK(maybe || i >= KEYS);
    CHECK(maybe == bloomline_reader_may_contain_hash(&reader, hashes[i]));
    CHECK(maybe == by_key[i] && maybe == by_hash[i]);
    maybes += maybe;
  }
  CHECK(maybes < KEYS + KEYS / 50);

  bloomline_block_info info;
  bloomline_block_info_init(&info, 40); /* Its size in 1.0. */
  CHECK(bloomline_reader_get_info(&reader, &info, NULL) == 0);
  CHECK(info.struct_size == 40 && info.format_version >= 1);
  CHECK(info.layout == layout && info.key_count == KEYS && info.size == size);
  CHECK(info.expected_rate > 0.005 && info.expected_rate < 0.011);
}

int main(void) {
  for (int i = 0; i < 2 * KEYS; ++i) {
    keys[i] = texts[i];
    sizes[i] = (size_t)sprintf(texts[i], "key%d", i);
    hashes[i] = bloomline_hash(keys[i], sizes[i]);
  }
  CheckConstants();
  CheckSizing();
  CheckLayout(1);
  CheckLayout(2);
  return EXIT_SUCCESS;
}
