// Faults whose exact order matters, so no other client is running.

#include "redis/keys.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

using namespace std::chrono_literals;
using Code = Status::Code;

TEST_CASE("A silent node costs only its own keys") {
  TestCluster cluster;
  ClientOptions options = cluster.Options();
  const Keys keys(0, 3000);
  REQUIRE_OK(RebuildWith(Open(options), keys, {1'000'000}));
  for (Server* primary : cluster.Primaries()) {
    REQUIRE(ShardsOn(*primary).size() >= 10);
  }
  options.timeout = 1s;
  const SharedFilter filter = Open(options);
  REQUIRE(Eventually([&] { return keys.AreAllIn(filter); }));

  Server& silent = *cluster.Primaries()[0];
  silent.Signal(SIGSTOP);
  const Tally tally = keys.Ask(filter);
  CHECK_THAT(tally.status.message(), HasSubstring("timed out"));
  CHECK(tally.absent == 0);
  CHECK(tally.unknown > 700);
  CHECK(tally.maybe > 1500);
  CHECK(keys.AddTo(filter).code() == Code::kUnavailable);

  silent.Signal(SIGCONT);
  REQUIRE(Eventually([&] { return keys.AreAllIn(filter); }));
}

TEST_CASE("The filters of every primary are listed, and no other key") {
  TestCluster cluster;
  Client client;
  REQUIRE_OK(Client::Create(cluster.Options(), &client));
  Words listed = {"stale"};
  REQUIRE_OK(client.List(&listed));
  CHECK(listed.empty());

  const Words names = {"A", "a", "a.1", "b", "c", "d", "e", "manifest"};
  for (const std::string& name : names) {
    REQUIRE_OK(Open(cluster.Options(), name).Create({100}));
  }
  for (Server* primary : cluster.Primaries()) {
    REQUIRE_FALSE(primary->Call({"KEYS", "*:manifest"}).empty());
    primary->Call({"SET", "bloomline:not:ours:manifest", ""});
  }
  REQUIRE_OK(client.List(&listed));
  CHECK(listed == names);

  cluster.Primaries()[2]->Kill();
  CHECK(client.List(&listed).code() == Code::kUnavailable);
}

TEST_CASE("A seed that is in no cluster is passed over") {
  TestCluster cluster;
  const Server stranger(Server::Mode::kTlsCluster);
  ClientOptions options = cluster.Options();
  options.addresses.insert(options.addresses.begin(),
                           stranger.Options().addresses[0]);
  const SharedFilter filter = Open(options);
  REQUIRE_OK(filter.Create({1000, 0.01, Trust::kReplicas}));

  INFO("an aborted rebuild leaves the manifest its replicas");
  Rebuild rebuild;
  REQUIRE_OK(filter.BeginRebuild({0, 0, Trust::kPrimary}, &rebuild));
  REQUIRE_OK(rebuild.Abort());
  SharedFilterStats stats;
  REQUIRE_OK(filter.Stats(&stats));
  CHECK(stats.replicas == 1);
}

}  // namespace
}  // namespace bloomline::redis::test
