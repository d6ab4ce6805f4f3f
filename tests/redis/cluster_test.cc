// Faults in a TLS cluster, under continuous adds and queries.

#include <future>
#include <random>

#include "redis/workload.h"

namespace bloomline::redis::test {
namespace {

using namespace std::chrono_literals;
using Code = Status::Code;

struct Scene {
  explicit Scene(Trust mode) : trust(mode), load(cluster.Options(), mode) {
    load.AwaitAcknowledged();
  }

  Server& ManifestNode() { return cluster.OwnerOf(kManifest); }

  size_t CountShards() {
    size_t count = 0;
    for (Server* primary : cluster.Primaries())
      count += ShardsOn(*primary).size();
    return count;
  }

  void CheckOnlyActiveShardsAreLeft() {
    SharedFilterStats stats;
    REQUIRE_OK(Open(cluster.Options()).Stats(&stats));
    REQUIRE(Eventually([&] { return CountShards() == stats.shards; }));
  }

  const Trust trust;
  TestCluster cluster;
  Workload load;
};

void KillPrimary(Scene& scene, Server& primary) {
  Server& replica = scene.cluster.ReplicaOf(primary);
  primary.Kill();
  REQUIRE(scene.load.CheckNothingIsLost().unknown > 0);
  scene.cluster.Promote(replica);
  if (scene.trust == Trust::kReplicas) {
    scene.load.CheckIsUseful();
  } else {
    scene.load.AwaitTried();
    REQUIRE(scene.load.CheckNothingIsLost().unknown > 0);
  }
  primary.Restart();
  scene.cluster.Settle();
  scene.load.CheckRebuildRestores();
}

void PromoteLaggingReplica(Scene& scene) {
  Server& primary = scene.cluster.PrimaryOtherThan(scene.ManifestNode());
  Server& replica = scene.cluster.ReplicaOf(primary);
  replica.Signal(SIGSTOP);
  primary.Call({"CLIENT", "KILL", "TYPE", "replica"});
  scene.load.AwaitTried();
  const Status added = Keys(0, 200).AddTo(Open(scene.cluster.Options()));
  REQUIRE(added.ok() == (scene.trust == Trust::kPrimary));
  primary.Kill();
  replica.Signal(SIGCONT);
  scene.cluster.Promote(replica);
  if (scene.trust == Trust::kReplicas) scene.load.CheckIsUseful();
  scene.load.CheckNothingIsLost();
  primary.Restart();
  scene.cluster.Settle();
  scene.load.CheckRebuildRestores();
}

void RestartFromOldSnapshot(Scene& scene, Server& node, bool rebuild_since) {
  const std::string snapshot = node.TakeSnapshot();
  if (rebuild_since) scene.load.CheckRebuildRestores();
  scene.load.AwaitAcknowledged();
  node.RestartFrom(snapshot);
  scene.cluster.Settle();
  scene.load.AwaitTried();
  const Tally tally = scene.load.CheckNothingIsLost();
  REQUIRE(tally.unknown > 0);
  REQUIRE(tally.status.code() == Code::kNeedsRebuild);
  scene.load.CheckRebuildRestores();
}

void DeleteShard(Scene& scene) {
  Server& node = scene.cluster.PrimaryOtherThan(scene.ManifestNode());
  REQUIRE(node.Text({"DEL", ShardsOn(node).at(0)}) == "1");
  scene.load.AwaitAcknowledged();
  const Tally tally = scene.load.CheckNothingIsLost();
  REQUIRE(tally.unknown > 0);
  REQUIRE(tally.maybe > 10 * tally.unknown);
  scene.load.CheckRebuildRestores();
}

void MigrateSlots(Scene& scene) {
  Server& from = scene.ManifestNode();
  Server& to = scene.cluster.PrimaryOtherThan(from);
  const Words shards = ShardsOn(from);
  Rebuild spanning;
  REQUIRE_OK(Open(scene.cluster.Options()).BeginRebuild({}, &spanning));
  for (size_t i = 0; i < 3; ++i) scene.cluster.Migrate(shards.at(i), to);
  scene.load.AwaitAcknowledged();
  const Tally tally = scene.load.CheckNothingIsLost();
  REQUIRE(tally.unknown > 0);
  REQUIRE(tally.maybe > tally.unknown);
  REQUIRE_OK(spanning.Abort());
  scene.load.CheckRebuildRestores();

  scene.cluster.Migrate(kManifest, to);
  scene.load.AwaitTried();
  REQUIRE(scene.load.CheckNothingIsLost().maybe == 0);
  scene.load.CheckRebuildRestores();
}

void KillRebuilders(Scene& scene) {
  const ClientOptions options = scene.cluster.Options();
  for (int i = 0; i < 12; ++i) {
    Process rebuilder({REBUILDER, options.addresses[0], options.secret,
                       options.ca_file, options.cert_file, options.key_file});
    std::this_thread::sleep_for(20ms + i * 17ms);
    REQUIRE_FALSE(rebuilder.HasEnded());
  }
  scene.load.CheckIsUseful();
  scene.load.CheckRebuildRestores();
  scene.CheckOnlyActiveShardsAreLeft();
}

void RaceRebuilders(Scene& scene) {
  std::atomic<int> committed = 0;
  std::atomic<int> superseded = 0;
  const auto race = [&](const SharedFilter& filter, unsigned seed) {
    for (std::mt19937 random(seed); committed < 10 || superseded < 3;) {
      Status status = scene.load.TryRebuild(filter);
      if (!status.ok() && status.code() != Code::kSuperseded) return status;
      ++(status.ok() ? committed : superseded);
      // Longer after each defeat, so that a slow machine gets there too.
      std::this_thread::sleep_for(1ms * (random() % (100 + 30 * superseded)));
    }
    return Status();
  };
  auto rival =
      std::async(std::launch::async, race, Open(scene.cluster.Options()), 1);
  CHECK(StatusText(race(Open(scene.cluster.Options()), 2)) == "ok");
  REQUIRE_OK(rival.get());
  scene.load.CheckIsUseful();
  scene.load.CheckRebuildRestores();
  scene.CheckOnlyActiveShardsAreLeft();
}

// One cluster takes them all in turn, as a real one would.
void SufferEveryFault(Trust trust) {
  Scene scene(trust);
  const auto suffer = [&](const char* fault, const std::function<void()>& act) {
    INFO(fault);
    act();
  };
  suffer("a shard is deleted", [&] { DeleteShard(scene); });
  suffer("slots migrate", [&] { MigrateSlots(scene); });
  suffer("rebuilders are killed", [&] { KillRebuilders(scene); });
  suffer("two rebuilders race", [&] { RaceRebuilders(scene); });
  suffer("a shard's primary is killed", [&] {
    KillPrimary(scene, scene.cluster.PrimaryOtherThan(scene.ManifestNode()));
  });
  suffer("the manifest's primary is killed",
         [&] { KillPrimary(scene, scene.ManifestNode()); });
  suffer("a lagging replica is promoted",
         [&] { PromoteLaggingReplica(scene); });
  suffer("a shard's node goes back in time", [&] {
    RestartFromOldSnapshot(
        scene, scene.cluster.PrimaryOtherThan(scene.ManifestNode()), false);
  });
  suffer("the manifest's node goes back in time",
         [&] { RestartFromOldSnapshot(scene, scene.ManifestNode(), true); });
}

TEST_CASE("No fault loses a key when only primaries are trusted") {
  SufferEveryFault(Trust::kPrimary);
}

TEST_CASE("No fault loses a key when replicas are trusted") {
  SufferEveryFault(Trust::kReplicas);
}

}  // namespace
}  // namespace bloomline::redis::test
