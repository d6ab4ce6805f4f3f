/* Filters that many processes share, in plain Redis or Valkey bitmaps. The
 * conventions are those of bloomline.h, but a message lasts only until the
 * thread's next call to this library. It never holds a key or a secret.
 *
 * Whatever is lost in Redis makes a query answer "unknown", never "absent",
 * until the filter is rebuilt from your source of truth. For a rebuild to miss
 * nothing, WRITE A KEY TO THAT SOURCE BEFORE YOU ADD IT.
 *
 * Any number of threads may share a client or a filter; a rebuild takes one at
 * a time. Handles may be freed in any order, and that changes nothing in
 * Redis. A call that makes a handle sets it to NULL on failure. A child
 * process may use them, provided that no call was running at the fork.
 */

#ifndef BLOOMLINE_REDIS_C_H_
#define BLOOMLINE_REDIS_C_H_

#include "bloomline/bloomline.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Error codes, beside those of bloomline.h. */
#define BLOOMLINE_REDIS_UNAVAILABLE 32 /* Down or slow: try again. */
#define BLOOMLINE_REDIS_DENIED 33      /* Password, certificate, secret. */
#define BLOOMLINE_REDIS_NOT_FOUND 34
#define BLOOMLINE_REDIS_ALREADY_EXISTS 35
#define BLOOMLINE_REDIS_NEEDS_REBUILD 36 /* Redis may have lost data. */
#define BLOOMLINE_REDIS_SUPERSEDED 37    /* The rebuild has ended. */

/* Empty, unless the thread's last call was a commit_at_least that halved the
 * keys, or a force_drop of a filter with another secret. It lasts as long as
 * that call's message. Since 1.1. */
const char* bloomline_redis_warning(void);

/* ---- Clients ---- */

typedef struct bloomline_redis_client bloomline_redis_client;

/* It grows as bloomline_filter_options does. Strings are NUL-terminated, may be
 * NULL, and are copied. */
typedef struct {
  uint64_t struct_size;
  /* "host:port" of a server and its replicas, or of any nodes of a cluster.
   * Outside a cluster, answers are unknown and changes fail while one of these
   * is silent and may have been promoted. */
  const char* const* addresses;
  uint64_t address_count;
  /* At least 16 random bytes, the same in every client of a filter. It keys the
   * hash and is never sent. With neither of these, it is $BLOOMLINE_SECRET. */
  const char* secret;
  const char* secret_file;
  /* With neither a password nor its file, it is $BLOOMLINE_REDIS_PASSWORD,
   * unless $BLOOMLINE_REDIS is set and has none of `addresses`. */
  const char* user;
  const char* password;
  const char* password_file;
  /* Not 0: uses TLS. The server's certificate is always verified: against
   * `ca_file` or else the system's roots, and for `server_name` or else the
   * host that was dialled. */
  int32_t tls;
  /* For each 4,096 keys of an add or query. Default: 1000. */
  uint32_t timeout_ms;
  const char* ca_file;
  const char* server_name;
  const char* cert_file; /* Ours, for a server that asks for one. */
  const char* key_file;
  uint64_t max_bytes; /* A larger filter is not created. Default: 4 GiB. */
} bloomline_redis_client_options;

/* Zeroes `*options` and records its size. Pass sizeof *options. */
void bloomline_redis_client_options_init(
    bloomline_redis_client_options* options, size_t struct_size);

/* Checks the options and reads their files, without reaching Redis. */
int32_t bloomline_redis_client_create(
    const bloomline_redis_client_options* options,
    bloomline_redis_client** client, const char** message);
void bloomline_redis_client_destroy(bloomline_redis_client* client);

/* Succeeds if a node answers; outside a cluster, exactly one primary must. */
int32_t bloomline_redis_client_ping(const bloomline_redis_client* client,
                                    const char** message);

/* Calls `visit` with each filter's name, whatever its secret, in byte order; or
 * with none, on failure. A name lasts until `visit` returns. It scans every
 * primary, and can miss a filter whose manifest is migrating. Since 1.1. */
int32_t bloomline_redis_client_list(const bloomline_redis_client* client,
                                    void (*visit)(void* context,
                                                  const char* name),
                                    void* context, const char** message);

/* ---- Filters ---- */

typedef struct bloomline_redis_filter bloomline_redis_filter;

/* The filter need not exist yet. A name has 1 to 100 ASCII letters, digits,
 * '-', '_' and '.', and does not start with '.'. Keep the handle for as long as
 * you can: it caches where the shards are. */
int32_t bloomline_redis_client_open(const bloomline_redis_client* client,
                                    const char* name,
                                    bloomline_redis_filter** filter,
                                    const char** message);
void bloomline_redis_filter_close(bloomline_redis_filter* filter);

/* Only the running primary that a shard was written to may answer "absent".
 * After a failover, that primary's share of the keys is unknown. */
#define BLOOMLINE_REDIS_TRUST_PRIMARY 1
/* So may the replicas that were online at the last rebuild, once promoted. Adds
 * wait for each of them, and fail while one is down. Outside a cluster, answers
 * are then unknown too. */
#define BLOOMLINE_REDIS_TRUST_REPLICAS 2

/* What is left zero stays as it is. A new filter needs a capacity, and defaults
 * to a rate of 0.01 and BLOOMLINE_REDIS_TRUST_PRIMARY. */
typedef struct {
  uint64_t struct_size;
  uint64_t capacity;
  double rate; /* From 1e-9 to 0.9. */
  int32_t trust;
  int32_t reserved; /* Leave it zero. */
} bloomline_redis_filter_options;

void bloomline_redis_filter_options_init(
    bloomline_redis_filter_options* options, size_t struct_size);

/* Makes an empty filter in Redis, unless the name is taken. If that has no
 * contents, as after an unfinished create or the loss of its manifest, it needs
 * a rebuild. */
int32_t bloomline_redis_filter_create(
    const bloomline_redis_filter* filter,
    const bloomline_redis_filter_options* options, const char** message);

/* Once this succeeds, no client answers "absent" for these keys. After a
 * failure some of them may be in; adding again does no harm. */
int32_t bloomline_redis_filter_add_batch(const bloomline_redis_filter* filter,
                                         const char* const* keys,
                                         const size_t* key_sizes, size_t count,
                                         const char** message);

/* Only "absent" is zero, so an answer is true where a key may be present. */
#define BLOOMLINE_REDIS_ABSENT 0
#define BLOOMLINE_REDIS_MAYBE 1
#define BLOOMLINE_REDIS_UNKNOWN 2 /* Redis could not say. */

/* Sets every answer. Succeeds if none is unknown, or else gives one cause. */
int32_t bloomline_redis_filter_query_batch(const bloomline_redis_filter* filter,
                                           const char* const* keys,
                                           const size_t* key_sizes,
                                           size_t count, uint8_t* answers,
                                           const char** message);

/* Forgets the keys added before the call. */
int32_t bloomline_redis_filter_reset(const bloomline_redis_filter* filter,
                                     const char** message);

/* Deletes the filter from Redis. Gives BLOOMLINE_REDIS_DENIED if it was made
 * with another secret. */
int32_t bloomline_redis_filter_drop(const bloomline_redis_filter* filter,
                                    const char** message);

/* The same, whatever the secret: for one whose secret is lost. Since 1.2. */
int32_t bloomline_redis_filter_force_drop(const bloomline_redis_filter* filter,
                                          const char** message);

/* Later releases may add fields at the end. The fill, keys and rate come from a
 * sample of 1 MiB. */
typedef struct {
  uint64_t struct_size;
  uint64_t bytes;
  uint64_t capacity;
  double target_rate;
  double fill;
  uint64_t estimated_keys;
  double rate;
  uint32_t probes;
  int32_t trust;
  uint32_t shards;
  uint32_t unknown_shards; /* Those that cannot answer now. */
  uint32_t replicas;       /* A shard's fewest that could take over now. */
  int32_t saturated;       /* As in bloomline_filter_stats. */
  int32_t rebuilding;      /* 1 while a rebuild is open, else 0. */
  int32_t reserved;
} bloomline_redis_filter_stats;

void bloomline_redis_filter_stats_init(bloomline_redis_filter_stats* stats,
                                       size_t struct_size);
int32_t bloomline_redis_filter_get_stats(const bloomline_redis_filter* filter,
                                         bloomline_redis_filter_stats* stats,
                                         const char** message);

/* ---- Rebuilds ---- */

/* Collects a filter's next contents, while adds and queries go on. It needs up
 * to the filter's size in memory. */
typedef struct bloomline_redis_rebuild bloomline_redis_rebuild;

/* Ends any rebuild in progress. READ THE SOURCE OF TRUTH ONLY AFTER THIS
 * RETURNS: an earlier dump lacks the keys added since. `options` may be NULL.
 */
int32_t bloomline_redis_filter_begin_rebuild(
    const bloomline_redis_filter* filter,
    const bloomline_redis_filter_options* options,
    bloomline_redis_rebuild** rebuild, const char** message);
void bloomline_redis_rebuild_destroy(bloomline_redis_rebuild* rebuild);

/* These let other processes take part. The id lasts as long as the handle. */
const char* bloomline_redis_rebuild_id(const bloomline_redis_rebuild* rebuild);
int32_t bloomline_redis_filter_resume_rebuild(
    const bloomline_redis_filter* filter, const char* id,
    bloomline_redis_rebuild** rebuild, const char** message);

/* Sends nothing yet. Once this has failed, so do flush and commit. */
int32_t bloomline_redis_rebuild_add_batch(bloomline_redis_rebuild* rebuild,
                                          const char* const* keys,
                                          const size_t* key_sizes, size_t count,
                                          const char** message);

/* Sends the keys so far. After a failure they are kept for the next try. */
int32_t bloomline_redis_rebuild_flush(bloomline_redis_rebuild* rebuild,
                                      const char** message);

/* Flushes, and switches every client to the new contents. Call it only when the
 * whole source has been added, and every other process has flushed. It is safe
 * to repeat.
 *
 * A source can be cut short unnoticed. So with under half as many distinct keys
 * as it replaces, this gives BLOOMLINE_LIMIT_EXCEEDED, and the rebuild stays
 * open. If the filter is new or was lost, its capacity stands in for those. */
int32_t bloomline_redis_rebuild_commit(bloomline_redis_rebuild* rebuild,
                                       const char** message);

/* The same, but it refuses only fewer than `min_keys`. Keys that came through
 * other handles are estimated, as in the stats, so leave a margin. Since 1.1.
 */
int32_t bloomline_redis_rebuild_commit_at_least(
    bloomline_redis_rebuild* rebuild, uint64_t min_keys, const char** message);

/* Frees the new contents. Without this or a commit, the next rebuild does. */
int32_t bloomline_redis_rebuild_abort(bloomline_redis_rebuild* rebuild,
                                      const char** message);

/* The same for the rebuild in progress, if there is one, whoever began it. It
 * works when Redis is at its maxmemory. Since 1.1. */
int32_t bloomline_redis_filter_abort_rebuild(
    const bloomline_redis_filter* filter, const char** message);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* BLOOMLINE_REDIS_C_H_ */
