/* Makes each C call of the filters that change, as a C99 program would. */

#include <string.h>

#include "bloomline/bloomline.h"
#include "expect.h"

#define OK(call) EXPECT((call) == BLOOMLINE_OK)
#define INVALID(call) EXPECT((call) == BLOOMLINE_INVALID_ARGUMENT)

enum { kKeys = 300, kRefusal = 1234 };

typedef struct {
  char bytes[8192];
  size_t size;
  int releases;
} Buffer;

static int32_t Append(void* context, const void* bytes, size_t size) {
  Buffer* buffer = context;
  if (size > sizeof buffer->bytes - buffer->size) return kRefusal;
  memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += size;
  return BLOOMLINE_OK;
}

static int32_t Take(void* context, void* bytes, size_t size) {
  const char** next = context;
  memcpy(bytes, *next, size);
  *next += size;
  return BLOOMLINE_OK;
}

static void Release(void* context) { ++((Buffer*)context)->releases; }

static bloomline_filter_options Options(int32_t kind, uint64_t capacity) {
  bloomline_filter_options options;
  bloomline_filter_options_init(&options, 40); /* Its size in 1.0. */
  options.kind = kind;
  options.capacity = capacity;
  return options;
}

static bloomline_filter* Create(int32_t kind, uint64_t capacity) {
  const bloomline_filter_options options = Options(kind, capacity);
  bloomline_filter* filter;
  OK(bloomline_filter_create(&options, &filter, NULL));
  OK(bloomline_filter_add(filter, "one", 3, NULL));
  return filter;
}

static void ExpectOneAndDestroy(bloomline_filter* filter) {
  EXPECT(bloomline_filter_may_contain(filter, "one", 3));
  EXPECT(!bloomline_filter_may_contain(filter, "two", 3));
  bloomline_filter_destroy(filter);
}

static void TestKeys(int32_t kind) {
  const bool takes_hashes = kind != BLOOMLINE_KIND_CLASSIC;
  bloomline_filter* filter = Create(kind, 100000);
  int numbers[kKeys];
  const char* keys[kKeys];
  size_t sizes[kKeys];
  uint64_t hashes[kKeys];
  bool answers[kKeys];
  for (int i = 0; i < kKeys; ++i) {
    numbers[i] = i;
    keys[i] = (const char*)&numbers[i];
    sizes[i] = sizeof(int);
    hashes[i] = bloomline_hash(keys[i], sizes[i]);
  }
  OK(bloomline_filter_add_batch(filter, keys, sizes, 200, NULL));
  OK(bloomline_filter_may_contain_batch(filter, keys, sizes, kKeys, answers));
  for (int i = 0; i < kKeys; ++i) EXPECT(answers[i] == (i < 200));
  OK(bloomline_filter_may_contain_hash_batch(filter, hashes, kKeys, answers));
  for (int i = 0; i < kKeys; ++i)
    EXPECT(answers[i] == (i < 200 || !takes_hashes));
  OK(bloomline_filter_add_batch(filter, keys, sizes, kKeys, answers));
  for (int i = 0; i < kKeys; ++i) EXPECT(answers[i] == (i >= 200));
  EXPECT(!bloomline_filter_add_hash_batch(filter, hashes, 1, NULL) ==
         takes_hashes);
  EXPECT(!bloomline_filter_add_hash(filter, hashes[0], NULL) == takes_hashes);
  EXPECT(bloomline_filter_may_contain_hash(filter, hashes[0]));

  bloomline_filter_stats stats;
  bloomline_filter_stats plan;
  bloomline_filter_stats_init(&stats, 80); /* Its size in 1.0. */
  bloomline_filter_stats_init(&plan, sizeof plan);
  const bloomline_filter_options options = Options(kind, 100000);
  OK(bloomline_filter_get_stats(filter, &stats, NULL));
  OK(bloomline_filter_plan(&options, &plan, NULL));
  EXPECT(stats.kind == kind && bloomline_filter_kind(filter) == kind);
  EXPECT(stats.estimated_keys > 290 && stats.estimated_keys < 310);
  EXPECT(stats.bytes == plan.bytes && stats.target_rate == 0.01);
  EXPECT(!stats.saturated && !bloomline_filter_read_only(filter));
  ExpectOneAndDestroy(filter);
}

static void TestRemoveMergeAndFreeze(void) {
  bloomline_filter* filter = Create(BLOOMLINE_KIND_COUNTING, 100);
  bloomline_filter* other = Create(BLOOMLINE_KIND_COUNTING, 100);
  bool was_present = false;
  OK(bloomline_filter_merge(filter, other, NULL));
  OK(bloomline_filter_remove(filter, "one", 3, &was_present));
  EXPECT(was_present);
  OK(bloomline_filter_remove_hash(other, bloomline_hash("one", 3), NULL));
  EXPECT(!bloomline_filter_may_contain(other, "one", 3));
  bloomline_filter_destroy(other);

  Buffer block = {{0}, 0, 0};
  EXPECT(bloomline_filter_freeze(filter, NULL, 0, &block.size, NULL) ==
         BLOOMLINE_BUFFER_TOO_SMALL);
  OK(bloomline_filter_freeze(filter, block.bytes, block.size, &block.size,
                             NULL));
  OK(bloomline_filter_open_block(block.bytes, block.size, Release, &block,
                                 &other, NULL));
  INVALID(bloomline_filter_add(other, "two", 3, NULL));
  ExpectOneAndDestroy(other);
  EXPECT(block.releases == 1);
  ExpectOneAndDestroy(filter);
}

static void TestBytes(int32_t format) {
  bloomline_filter* filter = Create(BLOOMLINE_KIND_CLASSIC, 1000);
  Buffer whole = {{0}, 0, 0};
  Buffer pieces = {{0}, 0, 0};
  EXPECT(bloomline_filter_save(filter, format, NULL, 0, &whole.size, NULL) ==
         BLOOMLINE_BUFFER_TOO_SMALL);
  OK(bloomline_filter_save(filter, format, whole.bytes, whole.size, &whole.size,
                           NULL));
  OK(bloomline_filter_save_to(filter, format, Append, &pieces, NULL));
  EXPECT(pieces.size == whole.size &&
         !memcmp(pieces.bytes, whole.bytes, whole.size));
  pieces.size = sizeof pieces.bytes - 100;
  EXPECT(bloomline_filter_save_to(filter, format, Append, &pieces, NULL) ==
         kRefusal);
  bloomline_filter_destroy(filter);

  bloomline_load_options options;
  bloomline_load_options_init(&options, 24); /* Its size in 1.0. */
  options.format = format;
  OK(bloomline_filter_load(whole.bytes, whole.size, &options, &filter, NULL));
  ExpectOneAndDestroy(filter);
  const char* next = whole.bytes;
  OK(bloomline_filter_load_from(Take, &next, whole.size, &options, &filter,
                                NULL));
  ExpectOneAndDestroy(filter);
  options.max_bytes = 100;
  EXPECT(bloomline_filter_load(whole.bytes, whole.size, &options, &filter,
                               NULL) == BLOOMLINE_LIMIT_EXCEEDED);
  EXPECT(filter == NULL);

  const bool opens = format == BLOOMLINE_FORMAT_CONTAINER;
  EXPECT(!bloomline_filter_open(whole.bytes, whole.size, NULL, Release, &whole,
                                &filter, NULL) == opens);
  EXPECT(whole.releases == !opens);
  if (opens) ExpectOneAndDestroy(filter);
  EXPECT(whole.releases == 1);
}

static void TestHolder(void) {
  bloomline_filter_holder* holder;
  bloomline_filter* filter = Create(BLOOMLINE_KIND_BLOCKED, 100);
  OK(bloomline_filter_holder_create(&holder, NULL));
  OK(bloomline_filter_holder_swap(holder, filter, NULL));
  EXPECT(bloomline_filter_may_contain(filter, "two", 3));
  bloomline_filter_destroy(filter);
  OK(bloomline_filter_holder_get(holder, &filter, NULL));
  bloomline_filter_holder_destroy(holder);
  ExpectOneAndDestroy(filter);
}

static void TestBadOptions(void) {
  struct {
    bloomline_filter_options known;
    uint64_t newer;
  } options = {Options(256 + BLOOMLINE_KIND_BLOCKED, 1), 0};
  bloomline_filter* filter;
  const char* message;
  INVALID(bloomline_filter_create(&options.known, &filter, &message));
  EXPECT(filter == NULL && strstr(message, "kind") != NULL);
  options.known.kind = 0;
  options.known.struct_size = 0;
  INVALID(bloomline_filter_create(&options.known, &filter, NULL));
  options.known.struct_size = sizeof options;
  OK(bloomline_filter_create(&options.known, &filter, NULL));
  bloomline_filter_destroy(filter);
  options.newer = 1;
  EXPECT(bloomline_filter_create(&options.known, &filter, NULL) ==
         BLOOMLINE_UNSUPPORTED);
  options.newer = 0;
  options.known.reserved = 1;
  EXPECT(bloomline_filter_create(&options.known, &filter, NULL) ==
         BLOOMLINE_UNSUPPORTED);
}

static void TestNull(void) {
  bloomline_filter* filter = Create(BLOOMLINE_KIND_COUNTING, 100);
  bloomline_filter* made;
  bloomline_filter* const filters[] = {filter, NULL};
  size_t size;
  for (int i = 0; i < 2; ++i) {
    bloomline_filter* const each = filters[i];
    bool answer = false;
    EXPECT(bloomline_filter_may_contain(each, NULL, 1));
    INVALID(bloomline_filter_may_contain_batch(each, NULL, NULL, 1, &answer));
    EXPECT(answer);
    INVALID(bloomline_filter_may_contain_hash_batch(each, NULL, 1, NULL));
    INVALID(bloomline_filter_add(each, NULL, 1, NULL));
    INVALID(bloomline_filter_add_batch(each, NULL, NULL, 1, NULL));
    INVALID(bloomline_filter_add_hash_batch(each, NULL, 1, NULL));
    INVALID(bloomline_filter_remove(each, NULL, 1, NULL));
    INVALID(bloomline_filter_merge(each, NULL, NULL));
    INVALID(bloomline_filter_get_stats(each, NULL, NULL));
    INVALID(bloomline_filter_freeze(each, NULL, 9999, &size, NULL));
    INVALID(bloomline_filter_save(each, 0, NULL, 0, NULL, NULL));
    INVALID(bloomline_filter_save_to(each, 0, NULL, NULL, NULL));
    INVALID(bloomline_filter_holder_swap(NULL, each, NULL));
  }
  EXPECT(bloomline_filter_may_contain_hash(NULL, 1));
  INVALID(bloomline_filter_add_hash(NULL, 1, NULL));
  INVALID(bloomline_filter_remove_hash(NULL, 1, NULL));
  INVALID(bloomline_filter_create(NULL, &made, NULL));
  INVALID(bloomline_filter_plan(NULL, NULL, NULL));
  INVALID(bloomline_filter_load(NULL, 1, NULL, &made, NULL));
  INVALID(bloomline_filter_load("", 0, NULL, NULL, NULL));
  INVALID(bloomline_filter_load_from(NULL, NULL, 1, NULL, &made, NULL));
  INVALID(bloomline_filter_open(NULL, 1, NULL, NULL, NULL, &made, NULL));
  INVALID(bloomline_filter_open_block(NULL, 1, NULL, NULL, &made, NULL));
  INVALID(bloomline_filter_holder_create(NULL, NULL));
  INVALID(bloomline_filter_holder_get(NULL, &made, NULL));
  bloomline_filter_destroy(NULL);
  bloomline_filter_holder_destroy(NULL);
  ExpectOneAndDestroy(filter);
}

int main(void) {
  for (int32_t kind = BLOOMLINE_KIND_BLOCKED; kind <= BLOOMLINE_KIND_SCALABLE;
       ++kind) {
    TestKeys(kind);
  }
  TestRemoveMergeAndFreeze();
  TestBytes(BLOOMLINE_FORMAT_CONTAINER);
  TestBytes(BLOOMLINE_FORMAT_GUAVA);
  TestHolder();
  TestBadOptions();
  TestNull();
  return 0;
}
