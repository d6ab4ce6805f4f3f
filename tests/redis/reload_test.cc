// The ways in which one server reloads its keys, or hands them to a replica.

#include "redis/keys.h"
#include "redis/pair.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

TEST_CASE("A reload is believed only if it cannot have lost a write") {
  Server server;
  server.Configure("appendonly yes");
  server.Restart();
  const SharedFilter filter = Open(server.Options());
  const Keys keys(0, 500);
  REQUIRE_OK(RebuildWith(filter, keys, {10'000}));

  for (const char* reload : {"RELOAD", "LOADAOF"}) {
    REQUIRE(server.Text({"DEBUG", reload}) == "OK");
    CHECK(keys.AreAllIn(filter));
  }

  REQUIRE(server.Text({"SWAPDB", "0", "1"}) == "OK");
  CHECK(keys.Ask(filter).unknown == 500);
  CHECK_FALSE(filter.Add("while it is away").ok());
  REQUIRE(server.Text({"SWAPDB", "0", "1"}) == "OK");
  CHECK(keys.AreAllIn(filter));

  // The end of the append-only file may not have reached the disk.
  server.Restart();
  REQUIRE_FALSE(ShardsOn(server).empty());
  CHECK(keys.Ask(filter).unknown == 500);
}

TEST_CASE("After FAILOVER, only a trusted replica answers") {
  const Trust trust = GENERATE(Trust::kPrimary, Trust::kReplicas);
  Pair pair(trust);
  pair.FailOver();
  const size_t answers = trust == Trust::kReplicas ? 500 : 0;
  CHECK(
      Eventually([&] { return pair.keys.Ask(pair.filter).maybe == answers; }));
  CHECK(pair.keys.Ask(pair.filter).absent == 0);
}

// The replica follows another primary for a while, as when it migrates.
void CheckFullSyncKeepsTrust(const Words& settings) {
  Pair pair(Trust::kReplicas);
  Words command = {"CONFIG", "SET"};
  command.insert(command.end(), settings.begin(), settings.end());
  REQUIRE(pair.primary.Text(command) == "OK");
  REQUIRE(pair.replica.Text(command) == "OK");
  Server other;
  Follow(pair.replica, other);
  CHECK_FALSE(pair.filter.Add("while it is away").ok());
  Follow(pair.replica, pair.primary);
  const Keys later(500, 500);
  REQUIRE_OK(later.AddTo(pair.filter));
  pair.FailOver();
  CHECK(Eventually([&] { return pair.keys.AreAllIn(pair.filter); }));
  CHECK(later.AreAllIn(pair.filter));
}

TEST_CASE("A trusted replica can take over after a full sync") {
  CheckFullSyncKeepsTrust(GENERATE(Words{"repl-diskless-sync", "no"},
                                   Words{"repl-diskless-load", "swapdb"}));
}

TEST_CASE("A trusted replica can take over after a dual-channel sync",
          "[.valkey]") {
  CheckFullSyncKeepsTrust({"dual-channel-replication-enabled", "yes"});
}

}  // namespace
}  // namespace bloomline::redis::test
