// Finding the replicas to trust, and counting those that could take over.

#include "redis/keys.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

uint32_t ReplicasOf(const SharedFilter& filter) {
  SharedFilterStats stats;
  REQUIRE_OK(filter.Stats(&stats));
  return stats.replicas;
}

// From now on, its certificate does not name its IP address.
std::string GiveHostName(Server& server) {
  server.Call({"CONFIG", "SET", "cluster-announce-hostname", "localhost",
               "cluster-preferred-endpoint-type", "hostname"});
  REQUIRE(server.Text({"CONFIG", "SET", "tls-cert-file",
                       Certificates().Path("named.crt"), "tls-key-file",
                       Certificates().Path("named.key")}) == "OK");
  return "localhost:" + server.port();
}

TEST_CASE("A cluster's replicas are dialled by the names that it announces") {
  TestCluster cluster;
  ClientOptions options = cluster.Options();
  for (Server* server : cluster.Running()) {
    options.addresses = {GiveHostName(*server)};
  }
  for (Server* server : cluster.Running()) {
    REQUIRE(Eventually([&] {
      const Words shards = server->Call({"CLUSTER", "SHARDS"});
      return std::count(shards.begin(), shards.end(), "hostname") == 6 &&
             std::count(shards.begin(), shards.end(), "localhost") == 12;
    }));
  }
  const SharedFilter filter = Open(options);
  REQUIRE_OK(filter.Create({100'000, 0.01, Trust::kReplicas}));
  REQUIRE_OK(Keys(0, 100).AddTo(filter));
  CHECK(ReplicasOf(filter) == 1);

  INFO("the replica of a node without the manifest counts too");
  cluster.ReplicaOf(cluster.PrimaryOtherThan(cluster.OwnerOf(kManifest)))
      .Kill();
  CHECK(ReplicasOf(filter) == 0);
}

TEST_CASE("Outside a cluster, a replica is dialled by the name that is given") {
  Server primary(Server::Mode::kTls);
  Server replica(Server::Mode::kTls);
  Follow(replica, primary);
  ClientOptions options = primary.Options();
  options.addresses = {GiveHostName(primary), GiveHostName(replica)};
  const SharedFilter filter = Open(options);
  REQUIRE_OK(filter.Create({100, 0.01, Trust::kReplicas}));
  CHECK(ReplicasOf(filter) == 1);
}

TEST_CASE("Only a replica that could take over is counted") {
  Server primary;
  Server replica;
  Follow(replica, primary);
  const SharedFilter filter = Open(primary.Options());
  REQUIRE_OK(filter.Create({100, 0.01, Trust::kReplicas}));
  CHECK(ReplicasOf(filter) == 1);

  replica.Call({"REPLICAOF", "NO", "ONE"});
  CHECK(ReplicasOf(filter) == 0);
  Follow(replica, primary);
  CHECK(ReplicasOf(filter) == 1);

  replica.Kill();
  CHECK(ReplicasOf(filter) == 0);
  replica.Restart();
  Follow(replica, primary);
  REQUIRE_OK(filter.Add("a"));
  CHECK(ReplicasOf(filter) == 0);

  REQUIRE_OK(filter.Reset());
  CHECK(ReplicasOf(filter) == 1);
}

}  // namespace
}  // namespace bloomline::redis::test
