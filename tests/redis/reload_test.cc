// The ways in which one server reloads its keys, or hands them to a replica.

#include "redis/keys.h"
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

TEST_CASE("After FAILOVER, only a trusted replica answers") {
  const Trust trust = GENERATE(Trust::kPrimary, Trust::kReplicas);
  Pair pair(trust);
  pair.FailOver();
  const size_t answers = trust == Trust::kReplicas ? 500 : 0;
  CHECK(
      Eventually([&] { return pair.keys.Ask(pair.filter).maybe == answers; }));
  CHECK(pair.keys.Ask(pair.filter).absent == 0);
}

TEST_CASE("Two primaries mean unknown, until one is demoted") {
  const Trust trust = GENERATE(Trust::kPrimary, Trust::kReplicas);
  Pair pair(trust);
  pair.primary.Signal(SIGSTOP);
  REQUIRE(pair.replica.Text({"REPLICAOF", "NO", "ONE"}) == "OK");
  const SharedFilter writer = Open(pair.options);
  if (trust == Trust::kPrimary) {
    REQUIRE_OK(RebuildWith(Open(pair.replica.Options()), pair.keys, {10'000}));
  }
  const Keys later(500, 1000);
  REQUIRE(Eventually([&] { return later.AddTo(writer).ok(); }));
  CHECK(later.AreAllIn(writer));
  pair.primary.Signal(SIGCONT);

  // One client last used the former primary, and the other is new.
  for (const SharedFilter& filter : {pair.filter, Open(pair.options)}) {
    const Tally tally = later.Ask(filter);
    CHECK(tally.unknown == 1000);
    CHECK_THAT(tally.status.message(), HasSubstring("both primaries"));
    CHECK_FALSE(filter.Add("to neither").ok());
    CHECK_FALSE(filter.Reset().ok());
  }
  Follow(pair.primary, pair.replica);
  CHECK(later.AreAllIn(pair.filter));
}

TEST_CASE(
    "A primary does not answer while a trusted replica may have taken over") {
  Pair pair(Trust::kReplicas);
  REQUIRE(pair.replica.Text({"REPLICAOF", "NO", "ONE"}) == "OK");
  const Keys later(500, 500);
  REQUIRE_OK(later.AddTo(Open(pair.replica.Options())));
  pair.replica.Kill();
  for (const SharedFilter& filter :
       {pair.filter, Open(pair.primary.Options())}) {
    const Tally tally = later.Ask(filter);
    CHECK(tally.unknown == 500);
    CHECK_THAT(tally.status.message(), HasSubstring("may have been promoted"));
  }
  SharedFilterStats stats;
  REQUIRE_OK(pair.filter.Stats(&stats));
  CHECK(stats.unknown_shards == stats.shards);
  REQUIRE_OK(RebuildWith(pair.filter, Keys(0, 1000)));
  CHECK(later.AreAllIn(pair.filter));
}

TEST_CASE(
    "A listed server that is down, or listed twice, is no second primary") {
  Pair pair(Trust::kPrimary);
  pair.options.addresses.push_back("localhost:" + pair.primary.port());
  const SharedFilter filter = Open(pair.options);
  CHECK(pair.keys.AreAllIn(filter));
  pair.replica.Signal(SIGSTOP);
  CHECK(pair.keys.AreAllIn(filter));
  pair.replica.Kill();
  CHECK(pair.keys.AreAllIn(pair.filter));
}

TEST_CASE("A listed server that refuses the log-in may be a second primary") {
  Pair pair(Trust::kPrimary);
  pair.replica.Call({"CONFIG", "SET", "requirepass", "another"});
  CHECK(pair.keys.Ask(Open(pair.options)).status.code() ==
        Status::Code::kDenied);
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
