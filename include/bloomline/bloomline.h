/* Bloomline's C API: the filter block of a sorted table. It is C99, and its ABI
 * only grows.
 *
 * To write a table, add its keys to a builder, ask bloomline_builder_prepare()
 * for the size, and finish into your own buffer. To read one, open a reader on
 * those bytes and probe it. A key that was added is never answered "absent".
 *
 * STORE EACH BLOCK UNDER A CHECKSUM, and verify it before you open the block.
 * Opening checks only the footer and the length; damage before the footer can
 * lose keys.
 *
 * A key is any bytes, and its pointer may be NULL if its size is 0. "Rate" is
 * the false-positive rate: the share of absent keys answered with "maybe".
 *
 * No call throws or aborts. One that can fail returns a code. If it also takes
 * `message`, and that is not NULL, it sets `*message` to a static string that
 * names the cause, or to "ok".
 *
 * One thread may use a builder at a time. Any number may share whatever is
 * passed as const.
 */

#ifndef BLOOMLINE_BLOOMLINE_H_
#define BLOOMLINE_BLOOMLINE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Calling through the PLT would add a jump to each probe. */
#if defined(__has_attribute)
#if __has_attribute(noplt)
#define BLOOMLINE_NO_PLT __attribute__((noplt))
#endif
#endif
#ifndef BLOOMLINE_NO_PLT
#define BLOOMLINE_NO_PLT
#endif

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* ---- Errors ---- */

/* These numbers never change. Later releases may add others. */
#define BLOOMLINE_OK 0
#define BLOOMLINE_INVALID_ARGUMENT 1
#define BLOOMLINE_OUT_OF_MEMORY 2
#define BLOOMLINE_LIMIT_EXCEEDED 3 /* Such as 4 billion keys in one block. */
#define BLOOMLINE_BUFFER_TOO_SMALL 4
#define BLOOMLINE_UNKNOWN_FORMAT 5     /* The bytes lack our magic number. */
#define BLOOMLINE_CORRUPTION 6         /* Damage, or a wrong length. */
#define BLOOMLINE_UNSUPPORTED 7        /* Written by a newer release. */
#define BLOOMLINE_TRANSFORM_MISMATCH 8 /* Built under another transform. */
#define BLOOMLINE_IO_ERROR 9           /* The operating system refused. */
#define BLOOMLINE_CONFLICT 10          /* Another writer changed the file. */

/* A static description of one of the codes above. Never NULL. */
const char* bloomline_error_message(int32_t code);

/* ---- Versions ---- */

/* The release that this header came with. */
#define BLOOMLINE_VERSION_MAJOR 1
#define BLOOMLINE_VERSION_MINOR 3
#define BLOOMLINE_VERSION_PATCH 0

/* The release of the library in this process, as "major.minor.patch". */
const char* bloomline_version(void);

/* The newest block format that it reads. */
int32_t bloomline_format_version(void);

/* The code path in use: "portable", "avx2", "avx512" or "neon". All of them
 * write the same bytes. */
const char* bloomline_instruction_set(void);

/* ---- Hashing ---- */

/* The hash behind every call that takes a key: XXH3-64 with seed 0. Compute it
 * once per lookup and pass it to the filter of each table. A NULL `key` is the
 * empty key, whatever the size.
 *
 * The calls that take a hash also accept your own. No key is lost whatever the
 * values, but the stated rate and size need all 64 bits to look random. */
BLOOMLINE_NO_PLT uint64_t bloomline_hash(const void* key, size_t key_size);

/* ---- Sizing ---- */

#define BLOOMLINE_LAYOUT_BLOOM 1   /* The fastest to build and probe. */
#define BLOOMLINE_LAYOUT_COMPACT 2 /* About 30% smaller at the same rate. */

#define BLOOMLINE_RUN_UPPER 0 /* Above the last sorted run of an LSM tree. */
#define BLOOMLINE_RUN_LAST 1  /* In the last run, or in an unknown one. */

/* A layout, and how much memory it spends per key. It owns nothing and may be
 * copied, but not stored for another process. Making one evaluates the rate
 * model, so make it once. A zeroed sizing, or a NULL `const bloomline_sizing*`,
 * means the default: BLOOMLINE_LAYOUT_BLOOM at 10 bits per key. */
typedef union {
  unsigned char opaque[128];
  uint64_t alignment;
} bloomline_sizing;

/* These three calls leave `*sizing` unchanged if they fail. */

/* The lowest rate that `layout` reaches in `bits_per_key`, from 1 to 64. Unlike
 * the number in a RocksDB policy string, this is the memory that is spent. */
int32_t bloomline_sizing_for_bits_per_key(int32_t layout, double bits_per_key,
                                          bloomline_sizing* sizing,
                                          const char** message);

/* The least memory in which `layout` reaches `rate`, from 1e-9 to 0.9. */
int32_t bloomline_sizing_for_rate(int32_t layout, double rate,
                                  bloomline_sizing* sizing,
                                  const char** message);

/* The per-level rule. The last run gets the compact layout at the rate of
 * `target`. Upper runs get it in the memory that the Bloom layout needs for
 * that rate, which buys a far lower one. `sizing` may be `target`. */
int32_t bloomline_sizing_for_run(const bloomline_sizing* target, int32_t run,
                                 bloomline_sizing* sizing,
                                 const char** message);

/* What to expect of a large filter. A builder for the compact layout writes the
 * Bloom layout instead where that is smaller. */
int32_t bloomline_sizing_layout(const bloomline_sizing* sizing);
double bloomline_sizing_rate(const bloomline_sizing* sizing);
double bloomline_sizing_bits_per_key(const bloomline_sizing* sizing);

/* The size of a block of `keys` keys: exact for the Bloom layout, and a
 * slightly high estimate for the compact one. */
uint64_t bloomline_sizing_estimate_bytes(const bloomline_sizing* sizing,
                                         uint64_t keys);

/* The most keys whose estimated size is at most `bytes`. */
uint64_t bloomline_sizing_estimate_keys(const bloomline_sizing* sizing,
                                        uint64_t bytes);

/* Divides `bytes` of filter memory among `count` tables so that the fewest
 * reads are wasted, and writes a sizing for each. Table i has `keys[i]` keys,
 * and `misses[i]` lookups, in any common unit, reach it for a key that it
 * lacks. Each gets from `min_bits_per_key`, at least 1, to 24 bits per key.
 *
 * The blocks, with their footers, take at most `bytes` together. If they cannot
 * even at `min_bits_per_key`, the result is BLOOMLINE_LIMIT_EXCEEDED. After an
 * error, `sizings` is unchanged. Since 1.1. */
int32_t bloomline_allocate_budget(const uint64_t* keys, const double* misses,
                                  size_t count, uint64_t bytes,
                                  double min_bits_per_key,
                                  bloomline_sizing* sizings,
                                  const char** message);

/* Writes at `buffer` the copy of a block that has the lowest false-positive
 * rate within `capacity` bytes, and sets `*size` to its length. The copy is an
 * ordinary block with all the same keys. A compact block thins to about 1.2
 * bits per key, and any other is copied whole. If that does not fit, the result
 * is BLOOMLINE_BUFFER_TOO_SMALL and `*size` is the least capacity. The buffer
 * must not overlap the block. Since 1.2. */
int32_t bloomline_thin_block(const void* block, size_t block_size, void* buffer,
                             size_t capacity, size_t* size,
                             const char** message);

/* ---- Building ---- */

/* Collects keys, at 8 bytes each, then writes one block sized for them. */
typedef struct bloomline_builder bloomline_builder;

/* Sets `*builder` to a new builder, or to NULL on failure. `key_transform` is 0
 * unless you normalise keys before adding them. Then name your method by
 * another number, and the block opens only with the same one. */
int32_t bloomline_builder_create(const bloomline_sizing* sizing,
                                 uint32_t key_transform,
                                 bloomline_builder** builder,
                                 const char** message);

/* Accepts NULL. */
void bloomline_builder_destroy(bloomline_builder* builder);

/* Keys may come in any order and may repeat. You need not check these codes:
 * once an add has failed, so do the later adds, prepare and finish, until the
 * builder is reset. No block ever lacks a key. */
BLOOMLINE_NO_PLT int32_t bloomline_builder_add(bloomline_builder* builder,
                                               const void* key,
                                               size_t key_size);
BLOOMLINE_NO_PLT int32_t bloomline_builder_add_hash(bloomline_builder* builder,
                                                    uint64_t hash);
int32_t bloomline_builder_add_batch(bloomline_builder* builder,
                                    const char* const* keys,
                                    const size_t* key_sizes, size_t count);
int32_t bloomline_builder_add_hash_batch(bloomline_builder* builder,
                                         const uint64_t* hashes, size_t count);

/* Keys stored, or 0 for NULL. A key that repeats the one just before it does
 * not count. */
uint64_t bloomline_builder_key_count(const bloomline_builder* builder);

/* Gives the exact size that finishing will write unless more keys are added.
 * For the compact layout this does most of the work, which finishing reuses. */
int32_t bloomline_builder_prepare(bloomline_builder* builder, size_t* size,
                                  const char** message);

/* Writes the block at `buffer`, sets `*size` to its length, and resets the
 * builder for the next block. After a failure the keys are still held, and
 * after BLOOMLINE_BUFFER_TOO_SMALL `*size` is the capacity that it takes. */
int32_t bloomline_builder_finish(bloomline_builder* builder, void* buffer,
                                 size_t capacity, size_t* size,
                                 const char** message);

/* Drops all keys and any error, and frees their memory. Accepts NULL. */
void bloomline_builder_reset(bloomline_builder* builder);

/* ---- Reading ---- */

/* A view of a block. It owns nothing, needs no closing and may be copied, but
 * not stored for another process. A zeroed reader has no block. */
typedef union {
  unsigned char opaque[256];
  uint64_t alignment;
} bloomline_reader;

/* Checks the block's footer and length in constant time, without allocating.
 * After that no probe can read outside the block. On failure `*reader` has no
 * block.
 *
 * The bytes must stay in place and unchanged while the reader is in use. Any
 * alignment works; at 64 bytes, the Bloom layout reads one cache line per key.
 */
int32_t bloomline_reader_open(const void* block, size_t block_size,
                              uint32_t key_transform, bloomline_reader* reader,
                              const char** message);

/* A probe answers "absent" (false) or "maybe" (true), and cannot fail: given a
 * reader without a block, or NULL in place of an input, it answers "maybe". */
BLOOMLINE_NO_PLT bool bloomline_reader_may_contain(
    const bloomline_reader* reader, const void* key, size_t key_size);
BLOOMLINE_NO_PLT bool bloomline_reader_may_contain_hash(
    const bloomline_reader* reader, uint64_t hash);

/* These write `count` answers, and overlap the keys' cache misses. They fail
 * only when given NULL, and then answer "maybe" for every key, so you need not
 * check the code. */
int32_t bloomline_reader_may_contain_batch(const bloomline_reader* reader,
                                           const char* const* keys,
                                           const size_t* key_sizes,
                                           size_t count, bool* answers);
int32_t bloomline_reader_may_contain_hash_batch(const bloomline_reader* reader,
                                                const uint64_t* hashes,
                                                size_t count, bool* answers);

/* Later releases may add fields at the end. An earlier one leaves them zero. */
typedef struct {
  uint64_t struct_size;
  int32_t format_version; /* 0 if the reader has no block. */
  int32_t layout;
  uint64_t key_count;
  uint64_t size;        /* In bytes, with the footer. */
  double expected_rate; /* For hashes that look random. */
} bloomline_block_info;

/* Zeroes `*info` and records its size. Pass sizeof *info. */
void bloomline_block_info_init(bloomline_block_info* info, size_t struct_size);

/* Fills an initialised `*info`. This evaluates the rate model, so keep it off
 * the lookup path. */
int32_t bloomline_reader_get_info(const bloomline_reader* reader,
                                  bloomline_block_info* info,
                                  const char** message);

/* ---- Scan filters. Since 1.1. ----
 *
 * A scan filter tells whether a table may hold a key with some prefix, or in
 * some range of bytewise order. Its rule says which prefixes of each key it
 * holds:
 *
 *   lengths:8+10+17   Those of these lengths: up to eight, each up to 255.
 *   delimiter:/       Those that end in this byte, which may be written 0x2f.
 *
 * A rule may end in ",rate:0.1%" or in ",bits:10", for the false-positive rate
 * or the memory of each prefix. The default is a rate of 1%. */

typedef struct bloomline_scan_builder bloomline_scan_builder;

/* `rule` is NUL-terminated. Sets `*builder` to NULL on failure. */
int32_t bloomline_scan_builder_create(const char* rule,
                                      bloomline_scan_builder** builder,
                                      const char** message);

/* Accepts NULL. */
void bloomline_scan_builder_destroy(bloomline_scan_builder* builder);

/* Add the keys of deletions too. Any order works, but sorted keys take the
 * least memory. Once an add has failed, so do prepare and finish. */
int32_t bloomline_scan_builder_add(bloomline_scan_builder* builder,
                                   const void* key, size_t key_size);

/* As bloomline_builder_prepare() and bloomline_builder_finish(). */
int32_t bloomline_scan_builder_prepare(bloomline_scan_builder* builder,
                                       size_t* size, const char** message);
int32_t bloomline_scan_builder_finish(bloomline_scan_builder* builder,
                                      void* buffer, size_t capacity,
                                      size_t* size, const char** message);

/* A view of a scan filter, like bloomline_reader. */
typedef union {
  unsigned char opaque[256];
  uint64_t alignment;
} bloomline_scan_reader;

/* Verifies a checksum of the whole filter, without allocating, so open it once
 * for each table. On failure `*reader` has no filter. The bytes must stay in
 * place and unchanged while the reader is in use. */
int32_t bloomline_scan_reader_open(const void* filter, size_t filter_size,
                                   bloomline_scan_reader* reader,
                                   const char** message);

/* These answer "no such key" (false) or "maybe" (true). The answer is "maybe"
 * where the rule cannot decide, for a reader without a filter, and for NULL in
 * place of an input. A range runs from `low` up to, but not including, `high`.
 */
bool bloomline_scan_reader_may_contain_prefix(
    const bloomline_scan_reader* reader, const void* prefix,
    size_t prefix_size);
bool bloomline_scan_reader_may_contain_range(
    const bloomline_scan_reader* reader, const void* low, size_t low_size,
    const void* high, size_t high_size);

/* ---- Seek filters. Since 1.3. ----
 *
 * A seek filter answers "the first key at or after this target is at least this
 * bound", in bytewise order. It may underestimate that key, but never
 * overestimates it. It lives only in memory and never changes, so any number of
 * threads may share one. */

typedef struct bloomline_seek_filter bloomline_seek_filter;

/* Each step of precision, from 0, costs about one more bit per entry, and on
 * hashes halves the doubt. */
#define BLOOMLINE_SEEK_MAX_PRECISION 48

#define BLOOMLINE_SEEK_UNKNOWN 0 /* The next key may be the target itself. */
#define BLOOMLINE_SEEK_ABOVE 1   /* The target < the bound <= the next key. */
#define BLOOMLINE_SEEK_NONE 2    /* No key is at or after the target. */

/* The keys must ascend; they may repeat, and have any length. The filter keeps
 * no pointer to them. Sets `*filter` to NULL on failure. */
int32_t bloomline_seek_filter_build(const char* const* keys,
                                    const size_t* key_sizes, size_t count,
                                    int32_t precision,
                                    bloomline_seek_filter** filter,
                                    const char** message);

/* Makes a second filter, of a lower precision. A precision that is not lower
 * gives a copy. Sets `*thinner` to NULL on failure. */
int32_t bloomline_seek_filter_thin(const bloomline_seek_filter* filter,
                                   int32_t precision,
                                   bloomline_seek_filter** thinner,
                                   const char** message);

/* Accepts NULL. */
void bloomline_seek_filter_destroy(bloomline_seek_filter* filter);

/* Returns BLOOMLINE_SEEK_UNKNOWN, _ABOVE or _NONE, and allocates nothing. The
 * bound is cut to `capacity` bytes, and must not overlap the target. The answer
 * is _UNKNOWN if the cut bound is not above the target, and for NULL in place
 * of an argument. `*bound_size` is 0 unless the answer is _ABOVE. */
int32_t bloomline_seek_filter_lower_bound(const bloomline_seek_filter* filter,
                                          const void* target,
                                          size_t target_size, void* bound,
                                          size_t capacity, size_t* bound_size);

/* Answers "no such key" (false) or "maybe" (true), which is also the answer for
 * NULL in place of an input. The range runs from `low` up to, but not
 * including, `high`. */
bool bloomline_seek_filter_may_contain_range(
    const bloomline_seek_filter* filter, const void* low, size_t low_size,
    const void* high, size_t high_size);

/* Both return 0 for NULL. The memory includes the handle. */
int32_t bloomline_seek_filter_precision(const bloomline_seek_filter* filter);
size_t bloomline_seek_filter_memory_bytes(const bloomline_seek_filter* filter);

/* ---- Filters that change ---- */

/* Takes keys one at a time, and can be probed in between. Adding, removing and
 * merging need the filter to themselves, except in BLOOMLINE_KIND_CONCURRENT,
 * where they may run beside each other and beside the calls that take it as
 * const. Each call that makes a filter sets `*filter` to NULL on failure. */
typedef struct bloomline_filter bloomline_filter;

#define BLOOMLINE_KIND_BLOCKED 1    /* One cache line per key: the fastest. */
#define BLOOMLINE_KIND_CONCURRENT 2 /* The same, with lock-free adds. */
#define BLOOMLINE_KIND_CLASSIC 3    /* Bit for bit as Guava builds it. */
#define BLOOMLINE_KIND_COUNTING 4   /* Removes keys; four times the memory. */
#define BLOOMLINE_KIND_SCALABLE 5   /* Grows, and stays under its rate. */
#define BLOOMLINE_KIND_FROZEN 6     /* A read-only filter block. */

/* A field left zero has its default. Later releases may add fields at the end,
 * and an earlier one refuses those unless they are zero. */
typedef struct {
  uint64_t struct_size;
  int32_t kind;     /* Default: blocked. */
  int32_t reserved; /* Leave it zero. */
  /* The distinct keys up to which `rate` holds. Scalable starts with this.
   * Always set it: zero counts as one. */
  uint64_t capacity;
  /* From 1e-9 to 0.9. Classic ends at 0.5, and scalable begins at 1e-6.
   * Default: 0.01. */
  double rate;
  /* A larger filter is refused, and a scalable one stops growing here.
   * Default: 4 GiB. */
  uint64_t max_bytes;
} bloomline_filter_options;

/* Zeroes `*options` and records its size. Pass sizeof *options. */
void bloomline_filter_options_init(bloomline_filter_options* options,
                                   size_t struct_size);

int32_t bloomline_filter_create(const bloomline_filter_options* options,
                                bloomline_filter** filter,
                                const char** message);

/* Accepts NULL. */
void bloomline_filter_destroy(bloomline_filter* filter);

/* These fail only when given NULL or a read-only filter, or a hash for a
 * classic filter, which has a hash of its own. A scalable filter that cannot
 * grow still takes the key, and in time reports itself saturated.
 *
 * `was_new` may be NULL. It gets true for a key that would have been answered
 * "absent". So a new key gives false at the false-positive rate, and a key
 * whose earlier add has returned always does. Threads that add one key at the
 * same time can all get true; unless it is a false positive, at least one does.
 *
 * A batch is the same as `count` single calls in order, with their cache misses
 * overlapped. One that fails adds nothing. */
BLOOMLINE_NO_PLT int32_t bloomline_filter_add(bloomline_filter* filter,
                                              const void* key, size_t key_size,
                                              bool* was_new);
BLOOMLINE_NO_PLT int32_t bloomline_filter_add_hash(bloomline_filter* filter,
                                                   uint64_t hash,
                                                   bool* was_new);
int32_t bloomline_filter_add_batch(bloomline_filter* filter,
                                   const char* const* keys,
                                   const size_t* key_sizes, size_t count,
                                   bool* was_new);
int32_t bloomline_filter_add_hash_batch(bloomline_filter* filter,
                                        const uint64_t* hashes, size_t count,
                                        bool* was_new);

/* For a counting filter. Undoes one add of the key, or sets `*was_present`, if
 * that is not NULL, to false if the key is answered "absent". REMOVE ONLY KEYS
 * THAT YOU ADDED: removing a false positive takes other keys' counts, and can
 * lose those keys. */
int32_t bloomline_filter_remove(bloomline_filter* filter, const void* key,
                                size_t key_size, bool* was_present);
int32_t bloomline_filter_remove_hash(bloomline_filter* filter, uint64_t hash,
                                     bool* was_present);

/* As a reader's probes. A classic filter answers "maybe" for every hash. */
BLOOMLINE_NO_PLT bool bloomline_filter_may_contain(
    const bloomline_filter* filter, const void* key, size_t key_size);
BLOOMLINE_NO_PLT bool bloomline_filter_may_contain_hash(
    const bloomline_filter* filter, uint64_t hash);
int32_t bloomline_filter_may_contain_batch(const bloomline_filter* filter,
                                           const char* const* keys,
                                           const size_t* key_sizes,
                                           size_t count, bool* answers);
int32_t bloomline_filter_may_contain_hash_batch(const bloomline_filter* filter,
                                                const uint64_t* hashes,
                                                size_t count, bool* answers);

/* Adds all keys of `other`, which must have been created with the same kind,
 * capacity and rate. Blocked and concurrent mix; scalable does not merge. */
int32_t bloomline_filter_merge(bloomline_filter* filter,
                               const bloomline_filter* other,
                               const char** message);

/* NULL counts as a frozen filter. */
int32_t bloomline_filter_kind(const bloomline_filter* filter);
bool bloomline_filter_read_only(const bloomline_filter* filter);

/* Later releases may add fields at the end. An earlier one leaves them zero. */
typedef struct {
  uint64_t struct_size;
  int32_t kind;
  int32_t layout;    /* Of a frozen filter; otherwise ignore it. */
  uint32_t probes;   /* Bits tested for a key, in the last stage. */
  uint32_t stages;   /* Only a scalable filter has more than one. */
  uint64_t bytes;    /* Memory, without a small fixed overhead. */
  uint64_t capacity; /* Of all stages. */
  double target_rate;
  double fill;             /* The share of bits or counters that are set. */
  uint64_t estimated_keys; /* Distinct ones. */
  double rate;             /* The present false-positive rate. */
  /* 1 if it holds a tenth more than its capacity and `rate` is above the
   * target, else 0. No key is lost, but it is time to build a larger filter. */
  int32_t saturated;
  int32_t reserved;
} bloomline_filter_stats;

/* Zeroes `*stats` and records its size. Pass sizeof *stats. */
void bloomline_filter_stats_init(bloomline_filter_stats* stats,
                                 size_t struct_size);

/* Fills an initialised `*stats`. This reads the whole filter, so keep it off
 * the lookup path. */
int32_t bloomline_filter_get_stats(const bloomline_filter* filter,
                                   bloomline_filter_stats* stats,
                                   const char** message);

/* The same for the filter that `options` would create, without creating it and
 * whatever `max_bytes` is. */
int32_t bloomline_filter_plan(const bloomline_filter_options* options,
                              bloomline_filter_stats* stats,
                              const char** message);

/* Writes a block for bloomline_reader_open(), with the same answers. For all
 * kinds but classic and scalable. `*size` is set to the block's length even
 * after BLOOMLINE_BUFFER_TOO_SMALL, so NULL and 0 ask for it. */
int32_t bloomline_filter_freeze(const bloomline_filter* filter, void* buffer,
                                size_t capacity, size_t* size,
                                const char** message);

/* ---- Saving and loading filters ---- */

/* Versioned and checksummed, for every kind. */
#define BLOOMLINE_FORMAT_CONTAINER 0
/* That of Guava's BloomFilter.writeTo(), for a classic filter. */
#define BLOOMLINE_FORMAT_GUAVA 1

/* A sink takes the next `size` bytes of the output, and a source supplies just
 * as many of the input. Any result but BLOOMLINE_OK ends the call, which
 * returns that result. */
typedef int32_t (*bloomline_sink)(void* context, const void* bytes,
                                  size_t size);
typedef int32_t (*bloomline_source)(void* context, void* buffer, size_t size);

/* Writes the filter at `buffer`; `*size` is set as in freezing. Beside
 * concurrent adds it saves at least the keys added before the call. */
int32_t bloomline_filter_save(const bloomline_filter* filter, int32_t format,
                              void* buffer, size_t capacity, size_t* size,
                              const char** message);

/* The same in pieces, with no second copy of the filter. */
int32_t bloomline_filter_save_to(const bloomline_filter* filter, int32_t format,
                                 bloomline_sink sink, void* context,
                                 const char** message);

/* It grows as bloomline_filter_options does. NULL means the defaults. */
typedef struct {
  uint64_t struct_size;
  int32_t format;
  /* Not 0: saves a pass over the bytes, but damage can then lose keys
   * unnoticed. The header is checked in either case. */
  int32_t skip_checksum;
  /* Checked before any memory is set aside. Default: 4 GiB. */
  uint64_t max_bytes;
} bloomline_load_options;

/* Zeroes `*options` and records its size. Pass sizeof *options. */
void bloomline_load_options_init(bloomline_load_options* options,
                                 size_t struct_size);

/* Copies a saved filter into memory of its own, where it can change again. */
int32_t bloomline_filter_load(const void* bytes, size_t size,
                              const bloomline_load_options* options,
                              bloomline_filter** filter, const char** message);
int32_t bloomline_filter_load_from(bloomline_source source, void* context,
                                   uint64_t size,
                                   const bloomline_load_options* options,
                                   bloomline_filter** filter,
                                   const char** message);

/* Tells the owner of borrowed bytes that they are no longer in use. */
typedef void (*bloomline_release)(void* context);

/* Makes a read-only filter that borrows a container's bytes, a mapped file's
 * for one. Any alignment works, and 64 bytes is fastest. The bytes must stay in
 * place and unchanged while the filter lives. `release` may be NULL; if not, it
 * is called once, when the filter ends or before this call fails. */
int32_t bloomline_filter_open(const void* bytes, size_t size,
                              const bloomline_load_options* options,
                              bloomline_release release, void* context,
                              bloomline_filter** filter, const char** message);

/* The same for a block built with no key transform. The result is a frozen
 * filter, which saves into a container like any other kind. */
int32_t bloomline_filter_open_block(const void* block, size_t block_size,
                                    bloomline_release release, void* context,
                                    bloomline_filter** filter,
                                    const char** message);

/* ---- Swapping filters ---- */

/* Swaps in a rebuilt filter while readers go on. Any number of threads may
 * share a holder. Until the first swap its filter answers "maybe". Its handles
 * share one filter, so ADD TO THEM ONLY IF IT IS BLOOMLINE_KIND_CONCURRENT. */
typedef struct bloomline_filter_holder bloomline_filter_holder;

int32_t bloomline_filter_holder_create(bloomline_filter_holder** holder,
                                       const char** message);

/* Accepts NULL. Filters that came from the holder stay valid. */
void bloomline_filter_holder_destroy(bloomline_filter_holder* holder);

/* Sets `*filter` to a new handle on the present filter itself, not a copy. It
 * stays valid whatever is swapped in later; destroy it when done. This takes a
 * lock briefly, so call it once for a batch of keys. */
int32_t bloomline_filter_holder_get(const bloomline_filter_holder* holder,
                                    bloomline_filter** filter,
                                    const char** message);

/* Exchanges the holder's filter with that of the handle `filter`, which you
 * still destroy. The old filter is freed with its last handle. Keys are not
 * carried over: while you rebuild, add new ones to both filters. */
int32_t bloomline_filter_holder_swap(bloomline_filter_holder* holder,
                                     bloomline_filter* filter,
                                     const char** message);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#undef BLOOMLINE_NO_PLT

#endif /* BLOOMLINE_BLOOMLINE_H_ */
