/* A C99 program on libbloomline_redis.so. The secret is in the environment.
 * Usage: c_client ADDRESS */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bloomline_redis.h"

static const char* message = "";

static void Expect(int line, bool holds) {
  if (holds) return;
  fprintf(stderr, "c_client.c:%d failed; last message: %s\n", line, message);
  exit(1);
}
#define EXPECT(condition) Expect(__LINE__, condition)
#define OK(call) EXPECT((call) == BLOOMLINE_OK)
#define INVALID(call) EXPECT((call) == BLOOMLINE_INVALID_ARGUMENT)

static const char* const keys[] = {"one", "two", NULL};
static const size_t sizes[] = {3, 3, 0};
static const size_t wrong_sizes[] = {3, 3, 1};

static void ExpectAnswers(const bloomline_redis_filter* filter,
                          const char* expected) {
  uint8_t answers[3];
  bloomline_redis_filter_query_batch(filter, keys, sizes, 3, answers, &message);
  for (int i = 0; i < 3; ++i) EXPECT("amu"[answers[i]] == expected[i]);
}

static void Rebuild(const bloomline_redis_filter* filter) {
  bloomline_redis_rebuild* rebuild;
  bloomline_redis_rebuild* part;
  OK(bloomline_redis_filter_begin_rebuild(filter, NULL, &rebuild, &message));
  OK(bloomline_redis_filter_resume_rebuild(
      filter, bloomline_redis_rebuild_id(rebuild), &part, &message));
  OK(bloomline_redis_rebuild_add_batch(part, keys + 1, sizes + 1, 2, &message));
  OK(bloomline_redis_rebuild_flush(part, &message));
  OK(bloomline_redis_rebuild_commit(rebuild, &message));
  EXPECT(bloomline_redis_rebuild_abort(part, &message) ==
         BLOOMLINE_REDIS_SUPERSEDED);
  bloomline_redis_rebuild_destroy(part);
  bloomline_redis_rebuild_destroy(rebuild);
}

static void IgnoreRefusedBatch(const bloomline_redis_filter* filter) {
  bloomline_redis_rebuild* rebuild;
  OK(bloomline_redis_filter_begin_rebuild(filter, NULL, &rebuild, &message));
  INVALID(
      bloomline_redis_rebuild_add_batch(rebuild, keys, wrong_sizes, 3, NULL));
  INVALID(bloomline_redis_rebuild_flush(rebuild, &message));
  INVALID(bloomline_redis_rebuild_commit(rebuild, &message));
  OK(bloomline_redis_rebuild_abort(rebuild, &message));
  bloomline_redis_rebuild_destroy(rebuild);
}

static void RebuildWithNothing(const bloomline_redis_filter* filter) {
  bloomline_redis_rebuild* rebuild;
  OK(bloomline_redis_filter_begin_rebuild(filter, NULL, &rebuild, &message));
  EXPECT(bloomline_redis_rebuild_commit_at_least(rebuild, 1, &message) ==
         BLOOMLINE_LIMIT_EXCEEDED);
  OK(bloomline_redis_filter_abort_rebuild(filter, &message));
  EXPECT(bloomline_redis_rebuild_commit(rebuild, &message) ==
         BLOOMLINE_REDIS_SUPERSEDED);
  bloomline_redis_rebuild_destroy(rebuild);
  ExpectAnswers(filter, "amm");

  OK(bloomline_redis_filter_begin_rebuild(filter, NULL, &rebuild, &message));
  EXPECT(bloomline_redis_rebuild_commit(rebuild, &message) ==
         BLOOMLINE_LIMIT_EXCEEDED);
  ExpectAnswers(filter, "amm");
  OK(bloomline_redis_rebuild_commit_at_least(rebuild, 0, &message));
  EXPECT(strstr(bloomline_redis_warning(), "2 keys to about 0") != NULL);
  bloomline_redis_rebuild_destroy(rebuild);
  OK(bloomline_redis_filter_add_batch(filter, keys, sizes, 1, &message));
  EXPECT(*bloomline_redis_warning() == 0);
}

static void CountName(void* count, const char* name) {
  EXPECT(strcmp(name, "from-c") == 0);
  ++*(int*)count;
}

static void ExpectOneFilter(const bloomline_redis_client_options* options) {
  bloomline_redis_client* client;
  int count = 0;
  OK(bloomline_redis_client_create(options, &client, &message));
  INVALID(bloomline_redis_client_list(client, NULL, NULL, &message));
  OK(bloomline_redis_client_list(client, CountName, &count, &message));
  EXPECT(count == 1);
  bloomline_redis_client_destroy(client);
}

static void DropWithAnotherSecret(bloomline_redis_client_options options) {
  bloomline_redis_client* client;
  bloomline_redis_filter* filter;
  options.secret = "some other long secret";
  OK(bloomline_redis_client_create(&options, &client, &message));
  OK(bloomline_redis_client_open(client, "from-c", &filter, &message));
  EXPECT(bloomline_redis_filter_drop(filter, &message) ==
         BLOOMLINE_REDIS_DENIED);
  OK(bloomline_redis_filter_force_drop(filter, &message));
  bloomline_redis_filter_close(filter);
  bloomline_redis_client_destroy(client);
}

static void PassBadInput(const bloomline_redis_filter* filter) {
  bloomline_redis_filter_options options = {0};
  bloomline_redis_filter_stats stats = {0};
  bloomline_redis_client* client;
  INVALID(
      bloomline_redis_filter_add_batch(filter, keys, wrong_sizes, 3, &message));
  INVALID(bloomline_redis_filter_add_batch(filter, NULL, NULL, 3, NULL));
  INVALID(bloomline_redis_filter_query_batch(filter, keys, sizes, 3, NULL,
                                             &message));
  INVALID(bloomline_redis_filter_create(filter, &options, &message));
  INVALID(bloomline_redis_filter_get_stats(filter, &stats, &message));
  INVALID(bloomline_redis_filter_begin_rebuild(filter, NULL, NULL, &message));
  INVALID(bloomline_redis_rebuild_commit(NULL, &message));
  INVALID(bloomline_redis_client_create(NULL, &client, &message));
  EXPECT(client == NULL && strcmp(message, "options is NULL") == 0);
  bloomline_redis_filter_options_init(&options, sizeof options);
  options.reserved = 1;
  EXPECT(bloomline_redis_filter_create(filter, &options, &message) ==
         BLOOMLINE_UNSUPPORTED);
  ExpectAnswers(NULL, "uuu");
  bloomline_redis_filter_close(NULL);
}

int main(int argc, char** argv) {
  bloomline_redis_client_options client_options;
  bloomline_redis_filter_options options;
  bloomline_redis_filter_stats stats;
  bloomline_redis_client* client;
  bloomline_redis_filter* filter;

  bloomline_redis_client_options_init(&client_options,
                                      112); /* Its size in 1.0. */
  client_options.addresses = (const char* const*)argv + 1;
  client_options.address_count = (uint64_t)argc - 1;
  OK(bloomline_redis_client_create(&client_options, &client, &message));
  OK(bloomline_redis_client_ping(client, &message));
  OK(bloomline_redis_client_open(client, "from-c", &filter, &message));
  bloomline_redis_client_destroy(client);
  ExpectAnswers(filter, "uuu");

  bloomline_redis_filter_options_init(&options, 32); /* Its size in 1.0. */
  options.capacity = 1000;
  OK(bloomline_redis_filter_create(filter, &options, &message));
  OK(bloomline_redis_filter_add_batch(filter, keys, sizes, 1, &message));
  ExpectAnswers(filter, "maa");
  Rebuild(filter);
  IgnoreRefusedBatch(filter);
  ExpectAnswers(filter, "amm");
  PassBadInput(filter);

  bloomline_redis_filter_stats_init(&stats, 88); /* Its size in 1.0. */
  OK(bloomline_redis_filter_get_stats(filter, &stats, &message));
  EXPECT(stats.estimated_keys == 2 && stats.target_rate == 0.01);
  EXPECT(stats.trust == BLOOMLINE_REDIS_TRUST_PRIMARY && !stats.rebuilding);
  ExpectOneFilter(&client_options);
  RebuildWithNothing(filter);
  OK(bloomline_redis_filter_reset(filter, &message));
  ExpectAnswers(filter, "aaa");
  OK(bloomline_redis_filter_drop(filter, &message));
  OK(bloomline_redis_filter_create(filter, &options, &message));
  DropWithAnotherSecret(client_options);
  EXPECT(bloomline_redis_filter_drop(filter, &message) ==
         BLOOMLINE_REDIS_NOT_FOUND);
  bloomline_redis_filter_close(filter);
  return 0;
}
