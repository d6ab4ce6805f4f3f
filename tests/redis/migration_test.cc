// A slot migration can leave its target an out-of-date copy of a key, so no key
// that has moved is believed. The tagged tests need Valkey 9 or Redis 8.4, so
// only `versions` runs them.

#include "cluster/slots.h"
#include "redis/keys.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

using Code = Status::Code;

bool IsValkey(Server& server) { return !server.Info("valkey_version").empty(); }

// A filter, and a shard of it that is to move away from the manifest's node.
struct Move {
  explicit Move(Trust trust = Trust::kPrimary) {
    REQUIRE_OK(idle.Create({100'000, 0.001, trust}));
    from = &cluster.OwnerOf(kManifest);
    to = &cluster.PrimaryOtherThan(*from);
    // The next two slots must have the same owner, and hold no manifest.
    for (const std::string& shard : ShardsOn(*from)) {
      const int slot = SlotOf(shard);
      if (from->Text({"EXISTS", KeyIn(slot + 2)}) == "0" &&
          std::abs(slot - SlotOf(kManifest)) > 2) {
        key = shard;
      }
    }
  }

  int SlotOf(const std::string& name) const {
    return std::stoi(from->Text({"CLUSTER", "KEYSLOT", name}));
  }

  static std::string KeyIn(int slot) {
    return "{" + std::to_string(internal::TagFor(slot % internal::kSlots)) +
           "}";
  }

  // Moves the key's slot and the next. Other keys in that one are sent after
  // ours, and keep the import open for three seconds.
  void BeginSlowImport() const {
    for (int i = 0; i < 100; ++i) {
      from->Call({"SET", KeyIn(SlotOf(key) + 1) + std::to_string(i),
                  std::string(64 << 10, 'x')});
    }
    from->Call({"CONFIG", "SET", "rdb-key-save-delay", "30000"});
    BeginImport();
  }

  void BeginImport() const {
    const std::string first = std::to_string(SlotOf(key));
    const std::string last = std::to_string(SlotOf(key) + 1);
    if (IsValkey(*from)) {
      REQUIRE(from->Text({"CLUSTER", "MIGRATESLOTS", "SLOTSRANGE", first, last,
                          "NODE", to->Text({"CLUSTER", "MYID"})}) == "OK");
    } else {
      REQUIRE_THAT(to->Text({"CLUSTER", "MIGRATION", "IMPORT", first, last}),
                   !HasSubstring("ERR"));
    }
  }

  // A snapshot of `server`, as soon as it has a copy of the key.
  std::string AwaitCopyOn(Server& server) const {
    std::string snapshot;
    REQUIRE(Eventually([&] {
      snapshot = server.TakeSnapshot();
      return snapshot.find(key) != std::string::npos;
    }));
    return snapshot;
  }

  void AddAtTheSource() {
    REQUIRE_OK(keys.AddTo(Open(cluster.Options())));
    REQUIRE(from->Text({"EXISTS", key}) == "1");
  }

  void AwaitHandover() {
    REQUIRE(Eventually([&] {
      for (Server* server : cluster.Running()) {
        const std::string reply = server->Text({"EXISTS", key});
        const bool redirects = reply.find(":" + to->port()) != reply.npos;
        if (server == to ? reply != "1" : !redirects) return false;
      }
      return true;
    }));
  }

  void CheckIsUnknownUntilRebuilt() {
    const Tally tally = keys.Ask(Open(cluster.Options()));
    CHECK(tally.absent == 0);
    CHECK(tally.status.code() == Code::kNeedsRebuild);
    CHECK(keys.Ask(idle).absent == 0);
    REQUIRE_OK(RebuildWith(Open(cluster.Options()), keys));
    CHECK(keys.AreAllIn(idle));
  }

  TestCluster cluster;
  const SharedFilter idle = Open(cluster.Options());
  const Keys keys = Keys(0, 2000);
  Server* from;
  Server* to;
  std::string key;
};

TEST_CASE("A reshard by MIGRATE costs what it moved, until a rebuild") {
  Move move;
  move.AddAtTheSource();
  Server& added = move.cluster.AddPrimary();
  move.cluster.Migrate(move.key, added);
  const Tally tally = move.keys.Ask(Open(move.cluster.Options()));
  CHECK(tally.maybe > 1700);
  CHECK_THAT(tally.status.message(), HasSubstring("slot migration"));
  INFO("the shard is deleted, so it cannot move back to where it is trusted");
  CHECK(added.Text({"EXISTS", move.key}) == "0");
  move.CheckIsUnknownUntilRebuilt();

  move.cluster.Migrate(kManifest, added);
  CHECK(move.keys.Ask(Open(move.cluster.Options())).maybe == 0);
  move.CheckIsUnknownUntilRebuilt();
}

TEST_CASE("The copy that a timed-out MIGRATE leaves is not believed") {
  Move move;
  move.from->Call({"SET", Move::KeyIn(move.SlotOf(move.key)), ""});
  std::string snapshot;
  move.cluster.Migrate(move.key, *move.to, [&] {
    const auto migrate = [&](const std::string& key, const char* timeout) {
      return move.from->Text(
          {"MIGRATE", "127.0.0.1", move.to->port(), key, "0", timeout});
    };
    // The source keeps this connection, so the next needs no handshake.
    REQUIRE(migrate(Move::KeyIn(move.SlotOf(move.key)), "10000") == "OK");
    move.to->Signal(SIGSTOP);
    REQUIRE_THAT(migrate(move.key, "50"), HasSubstring("IOERR"));
    move.to->Signal(SIGCONT);
    snapshot = move.AwaitCopyOn(*move.to);
    move.AddAtTheSource();
    // The source's statistics then show only a MIGRATE that succeeded.
    REQUIRE(move.from->Text({"CONFIG", "RESETSTAT"}) == "OK");
  });
  move.to->RestartFrom(snapshot);
  move.cluster.Settle();
  move.CheckIsUnknownUntilRebuilt();
}

TEST_CASE("A target that restarts from the middle of an import is not believed",
          "[.atomic]") {
  Move move;
  move.BeginSlowImport();
  const std::string snapshot = move.AwaitCopyOn(*move.to);
  move.AddAtTheSource();
  move.AwaitHandover();
  move.to->RestartFrom(snapshot);
  move.cluster.Settle();
  move.CheckIsUnknownUntilRebuilt();
}

TEST_CASE("A replica that missed the end of an import is not believed",
          "[.atomic]") {
  Move move(Trust::kReplicas);
  Server& replica = move.cluster.ReplicaOf(*move.to);
  move.BeginSlowImport();
  move.AwaitCopyOn(replica);
  move.AddAtTheSource();
  // The target holds those adds back until it has the whole snapshot.
  replica.Signal(SIGSTOP);
  move.to->Call({"CLIENT", "KILL", "TYPE", "replica"});
  REQUIRE(move.from->Text({"EXISTS", move.key}) == "1");
  REQUIRE(Eventually([&] {
    return move.from->Text({"EXISTS", move.key}) != "1";
  }));
  move.to->Kill();
  replica.Signal(SIGCONT);
  move.cluster.Promote(replica);
  move.CheckIsUnknownUntilRebuilt();
}

// No process restarts here, and the target's copy still lacks adds.
TEST_CASE("Adds that a source takes after an unseen handover are not lost",
          "[.valkey]") {
  Move move;
  for (Server* server : move.cluster.Running()) {
    server->Call({"CONFIG", "SET", "cluster-node-timeout", "60000"});
  }
  // The source hears no gossip, so it ends its pause and takes writes again.
  move.from->Call({"DEBUG", "DROP-CLUSTER-PACKET-FILTER", "-2"});
  move.BeginImport();
  REQUIRE(Eventually([&] {
    const Words jobs = move.from->Call({"CLUSTER", "GETSLOTMIGRATIONS"});
    return std::count(jobs.begin(), jobs.end(), "failed") > 0;
  }));
  REQUIRE_OK(move.keys.AddTo(move.idle));
  move.from->Call({"DEBUG", "DROP-CLUSTER-PACKET-FILTER", "-1"});
  for (Server* server : move.cluster.Running()) {
    server->Call({"CONFIG", "SET", "cluster-node-timeout", "2000"});
  }
  move.AwaitHandover();
  move.CheckIsUnknownUntilRebuilt();
}

TEST_CASE("An atomic migration costs what it moved, until a rebuild",
          "[.atomic]") {
  Move move;
  move.AddAtTheSource();
  const bool moves_manifest = GENERATE(false, true);
  if (moves_manifest) move.key = kManifest;
  move.BeginImport();
  move.AwaitHandover();
  const Tally tally = move.keys.Ask(Open(move.cluster.Options()));
  CHECK((moves_manifest ? tally.maybe == 0 : tally.maybe > 1700));
  CHECK_THAT(tally.status.message(), HasSubstring("slot migration"));
  move.CheckIsUnknownUntilRebuilt();
}

TEST_CASE("A cancelled import costs nothing", "[.atomic]") {
  Move move(Trust::kReplicas);
  move.BeginSlowImport();
  move.AwaitCopyOn(*move.to);
  move.AddAtTheSource();

  INFO("the target's confirmations do not pass for those of a replica");
  Server& replica = move.cluster.ReplicaOf(*move.from);
  ClientOptions impatient = move.cluster.Options();
  impatient.timeout = std::chrono::milliseconds(500);
  replica.Signal(SIGSTOP);
  CHECK_FALSE(move.keys.AddTo(Open(impatient)).ok());
  replica.Signal(SIGCONT);

  if (IsValkey(*move.from)) {
    REQUIRE(move.from->Text({"CLUSTER", "CANCELSLOTMIGRATIONS"}) == "OK");
  } else {
    REQUIRE(move.to->Text({"CLUSTER", "MIGRATION", "CANCEL", "ALL"}) == "1");
  }
  CHECK(move.keys.AreAllIn(Open(move.cluster.Options())));
  REQUIRE_OK(Keys(2000, 2000).AddTo(move.idle));
}

// That gives the primary a new replication id, so it looks like a restart.
TEST_CASE("Redis's first export from a primary with no replica costs its keys",
          "[.redis]") {
  Move move;
  Server& lone = move.cluster.AddPrimary();
  const std::string other = Move::KeyIn(move.SlotOf(move.key) + 1);
  move.from->Call({"SET", other, ""});
  move.cluster.Migrate(other, lone);
  move.cluster.Migrate(kManifest, lone);
  REQUIRE_OK(RebuildWith(move.idle, move.keys));
  REQUIRE(move.keys.AreAllIn(move.idle));

  const std::string history = lone.Info("master_replid");
  const std::string slot = std::to_string(move.SlotOf(other));
  REQUIRE(Eventually([&] {
    move.to->Call({"CLUSTER", "MIGRATION", "IMPORT", slot, slot});
    return move.to->Text({"EXISTS", other}) == "1";
  }));
  CHECK(lone.Info("master_replid") != history);
  move.CheckIsUnknownUntilRebuilt();
}

}  // namespace
}  // namespace bloomline::redis::test
