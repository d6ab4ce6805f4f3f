#ifndef BLOOMLINE_TESTS_REDIS_PAIR_H_
#define BLOOMLINE_TESTS_REDIS_PAIR_H_

#include "redis/keys.h"
#include "redis/servers.h"

namespace bloomline::redis::test {

// A primary and its replica outside a cluster, and a filter that lists both.
struct Pair {
  explicit Pair(Trust trust) {
    Follow(replica, primary);
    options.timeout = std::chrono::seconds(2);
    options.addresses.push_back(replica.Options().addresses[0]);
    filter = Open(options);
    REQUIRE_OK(RebuildWith(filter, keys, {10'000, 0.01, trust}));
  }

  void FailOver() {
    REQUIRE(primary.Text({"FAILOVER"}) == "OK");
    REQUIRE(Eventually([&] {
      return primary.Info("master_failover_state") == "no-failover" &&
             replica.Info("role") == "master";
    }));
  }

  Server primary;
  Server replica;
  ClientOptions options = primary.Options();
  SharedFilter filter;
  const Keys keys = Keys(0, 500);
};

}  // namespace bloomline::redis::test

#endif  // BLOOMLINE_TESTS_REDIS_PAIR_H_
