// Which of the servers outside a cluster may answer, through a failover.

#include "redis/keys.h"
#include "redis/pair.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

void Promote(Server& replica) {
  REQUIRE(replica.Text({"REPLICAOF", "NO", "ONE"}) == "OK");
}

// No key is answered and nothing is changed, and the cause names the server.
void CheckWaitsFor(const Server& silent, const SharedFilter& filter) {
  const Tally tally = Keys(0, 1000).Ask(filter);
  CHECK(tally.unknown == 1000);
  CHECK_THAT(tally.status.message(),
             HasSubstring("127.0.0.1:" + silent.port()) &&
                 HasSubstring("may have been promoted") &&
                 HasSubstring("remove it from every client's addresses"));
  CHECK(filter.Add("to a former primary").code() == Status::Code::kUnavailable);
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
  const SharedFilter alone = Open(pair.primary.Options());
  SharedFilterStats stats;
  REQUIRE_OK(alone.Stats(&stats));
  CHECK(stats.unknown_shards == stats.shards);
  REQUIRE_OK(RebuildWith(alone, Keys(0, 1000)));
  CHECK(later.AreAllIn(alone));
}

TEST_CASE("A listed server that refuses the log-in may be a second primary") {
  Pair pair(Trust::kPrimary);
  pair.replica.Call({"CONFIG", "SET", "requirepass", "another"});
  CHECK(pair.keys.Ask(Open(pair.options)).status.code() ==
        Status::Code::kDenied);
}

TEST_CASE("A server that is listed twice is no second primary") {
  Pair pair(Trust::kPrimary);
  pair.options.addresses.push_back("localhost:" + pair.primary.port());
  CHECK(pair.keys.AreAllIn(Open(pair.options)));
}

TEST_CASE("A former primary does not answer while its successor is silent") {
  Pair pair(GENERATE(Trust::kPrimary, Trust::kReplicas));
  Promote(pair.replica);
  REQUIRE_OK(
      RebuildWith(Open(pair.replica.Options()), Keys(0, 1000), {10'000}));
  pair.replica.Kill();
  for (const SharedFilter& filter : {pair.filter, Open(pair.options)}) {
    CheckWaitsFor(pair.replica, filter);
    CHECK(filter.Reset().code() == Status::Code::kUnavailable);
  }
}

// To its primary, a stopped replica looks like one that was promoted behind a
// broken link.
TEST_CASE("A silent replica means unknown, even while INFO lists it online") {
  Pair pair(GENERATE(Trust::kPrimary, Trust::kReplicas));
  pair.replica.Signal(SIGSTOP);
  CheckWaitsFor(pair.replica, pair.filter);
  CHECK_THAT(pair.primary.Info("slave0"), HasSubstring("state=online"));
  pair.replica.Signal(SIGCONT);
  CHECK(pair.keys.AreAllIn(pair.filter));
}

TEST_CASE("Answers resume once a dead replica is no longer listed") {
  Pair pair(Trust::kPrimary);
  pair.replica.Kill();
  CheckWaitsFor(pair.replica, pair.filter);
  CHECK(pair.keys.AreAllIn(Open(pair.primary.Options())));
}

TEST_CASE("A primary that restarts from a snapshot is not taken as promoted") {
  Pair pair(Trust::kPrimary);
  const std::string snapshot = pair.primary.TakeSnapshot();
  pair.replica.Kill();
  pair.primary.RestartFrom(snapshot);
  CheckWaitsFor(pair.replica, pair.filter);
  CHECK_FALSE(RebuildWith(pair.filter, pair.keys, {10'000}).ok());
}

TEST_CASE(
    "A successor answers without its former primary, until that rejoins") {
  Pair pair(GENERATE(Trust::kPrimary, Trust::kReplicas));
  pair.primary.Kill();
  Promote(pair.replica);
  REQUIRE_OK(RebuildWith(pair.filter, pair.keys, {10'000}));
  CHECK(pair.keys.AreAllIn(pair.filter));

  // No client sees it rejoin, take over again, and fall silent.
  pair.primary.Restart();
  Follow(pair.primary, pair.replica);
  Promote(pair.primary);
  REQUIRE_OK(
      RebuildWith(Open(pair.primary.Options()), Keys(0, 1000), {10'000}));
  pair.primary.Kill();
  CheckWaitsFor(pair.primary, pair.filter);
  REQUIRE(pair.replica.Text({"CONFIG", "RESETSTAT"}) == "OK");
  CheckWaitsFor(pair.primary, pair.filter);
}

TEST_CASE("A successor answers only while the other replicas follow it") {
  Pair pair(Trust::kPrimary);
  Server third;
  Follow(third, pair.primary);
  pair.options.addresses.push_back(third.Options().addresses[0]);
  const SharedFilter filter = Open(pair.options);
  pair.primary.Kill();
  Promote(pair.replica);
  CheckWaitsFor(pair.primary, filter);

  Follow(third, pair.replica);
  REQUIRE_OK(RebuildWith(filter, pair.keys, {10'000}));
  CHECK(pair.keys.AreAllIn(filter));

  third.Kill();
  CheckWaitsFor(third, filter);
}

TEST_CASE("Neither of two promoted replicas answers without the other") {
  Pair pair(Trust::kPrimary);
  Server third;
  Follow(third, pair.primary);
  pair.options.addresses.push_back(third.Options().addresses[0]);
  pair.primary.Kill();
  Promote(pair.replica);
  Promote(third);
  REQUIRE_OK(RebuildWith(Open(pair.replica.Options()), pair.keys, {10'000}));
  third.Kill();
  CheckWaitsFor(third, Open(pair.options));
}

}  // namespace
}  // namespace bloomline::redis::test
