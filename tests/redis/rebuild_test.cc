#include "redis/keys.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

using Code = Status::Code;

struct Fixture {
  Fixture() {
    REQUIRE_OK(RebuildWith(admin, first, {100'000, 1e-6}));
    // Both now hold a manifest that the test makes stale.
    REQUIRE(first.AreAllIn(writer));
    REQUIRE(first.AreAllIn(reader));
  }

  SharedFilterStats Stats() const {
    SharedFilterStats stats;
    REQUIRE_OK(admin.Stats(&stats));
    return stats;
  }

  Server server;
  const SharedFilter admin = Open(server.Options());
  const SharedFilter writer = Open(server.Options());
  const SharedFilter reader = Open(server.Options());
  const Keys first = Keys(0, 100);
  const Keys later = Keys(1'000'000, 100);
  Rebuild rebuild;
};

TEST_CASE_METHOD(Fixture, "A rebuild keeps adds that its source lacks") {
  // A few keys go as commands, and many as images.
  const Keys source(50, GENERATE(50, 50'000));
  REQUIRE_OK(admin.BeginRebuild({300'000}, &rebuild));
  CHECK(Stats().rebuilding);
  REQUIRE_OK(later.AddTo(writer));
  REQUIRE_OK(source.AddTo(rebuild));
  CHECK(first.AreAllIn(reader));
  CHECK(later.AreAllIn(reader));
  REQUIRE_OK(rebuild.Commit());
  REQUIRE_OK(rebuild.Commit());

  CHECK(source.AreAllIn(reader));
  CHECK(later.AreAllIn(reader));
  CHECK(Keys(0, 50).Ask(reader).absent == 50);
  CHECK(Stats().filter.capacity == 300'000);
  CHECK(Stats().filter.target_rate == 1e-6);
  CHECK(Stats().shards == ShardsOn(server).size());
  CHECK_FALSE(Stats().rebuilding);
}

TEST_CASE_METHOD(Fixture, "A writer that slept through a rebuild follows it") {
  REQUIRE_OK(RebuildWith(admin, first, {7000}));
  REQUIRE_OK(later.AddTo(writer));
  CHECK(later.AreAllIn(admin));
  CHECK(Stats().shards == ShardsOn(server).size());
}

TEST_CASE_METHOD(Fixture,
                 "Old shards get adds for as long as they can be read") {
  // A rebuilder that dies just after its switch.
  server.Call(
      {"ACL", "SETUSER", "dying", "on", ">pass", "~*", "+@all", "-unlink"});
  ClientOptions options = server.Options();
  options.user = "dying";
  options.password = "pass";
  REQUIRE_OK(Open(options).Reset());
  REQUIRE(ShardsOn(server).size() == 2 * Stats().shards);

  REQUIRE_OK(later.AddTo(Open(server.Options())));
  CHECK(later.AreAllIn(reader));
  REQUIRE_OK(admin.Reset());
  CHECK(ShardsOn(server).size() == Stats().shards);
}

TEST_CASE_METHOD(Fixture, "A later rebuild ends an earlier one") {
  Rebuild earlier;
  REQUIRE_OK(admin.BeginRebuild({}, &earlier));
  REQUIRE_OK(writer.Add("knows of the earlier one"));
  REQUIRE_OK(Open(server.Options()).BeginRebuild({}, &rebuild));
  REQUIRE_OK(later.AddTo(writer));
  CHECK(earlier.Flush().code() == Code::kSuperseded);
  CHECK(earlier.Commit().code() == Code::kSuperseded);
  REQUIRE_OK(earlier.Abort());
  REQUIRE_OK(rebuild.Commit());
  CHECK(later.AreAllIn(reader));
  CHECK(rebuild.Abort().code() == Code::kSuperseded);
}

TEST_CASE_METHOD(Fixture, "An aborted rebuild changes nothing") {
  REQUIRE_OK(admin.BeginRebuild({5000, 0.1}, &rebuild));
  REQUIRE_OK(rebuild.Abort());
  CHECK(rebuild.Commit().code() == Code::kSuperseded);
  CHECK(first.AreAllIn(reader));
  CHECK(Stats().shards == ShardsOn(server).size());
  REQUIRE_OK(admin.Reset());
  CHECK(Stats().filter.capacity == 100'000);
}

TEST_CASE_METHOD(Fixture, "Several processes can fill one rebuild") {
  REQUIRE_OK(admin.BeginRebuild({}, &rebuild));
  Rebuild part;
  CHECK(writer.ResumeRebuild("x", &part).code() == Code::kInvalidArgument);
  CHECK(writer.ResumeRebuild("0123456789abcdef", &part).code() ==
        Code::kSuperseded);
  REQUIRE_OK(writer.ResumeRebuild(rebuild.id(), &part));
  REQUIRE_OK(Keys(0, 20'000).AddTo(part));
  REQUIRE_OK(part.Flush());
  REQUIRE_OK(Keys(20'000, 20'000).AddTo(rebuild));
  REQUIRE_OK(rebuild.Commit());
  CHECK(Keys(0, 40'000).AreAllIn(reader));
  REQUIRE_OK(later.AddTo(part));
  CHECK(part.Flush().code() == Code::kSuperseded);
}

TEST_CASE_METHOD(Fixture, "A rebuild that loses a shard is not committed") {
  const Words active = ShardsOn(server);
  REQUIRE_OK(admin.BeginRebuild({}, &rebuild));
  REQUIRE_OK(Keys(0, GENERATE(0, 50'000)).AddTo(rebuild));
  const Words all = ShardsOn(server);
  server.Call(
      {"DEL", all.front() == active.front() ? all.back() : all.front()});
  CHECK(rebuild.Commit().code() == Code::kNeedsRebuild);
  CHECK(first.AreAllIn(reader));
}

TEST_CASE_METHOD(Fixture,
                 "A rebuild that does not fit leaves the filter as it is") {
  server.Call({"CONFIG", "SET", "maxmemory", "20mb"});
  CHECK_THAT(admin.BeginRebuild({50'000'000}, &rebuild).message(),
             HasSubstring("OOM"));
  CHECK(Stats().shards == ShardsOn(server).size());
  REQUIRE_OK(later.AddTo(writer));
  CHECK(later.AreAllIn(reader));
}

TEST_CASE_METHOD(Fixture, "Anyone can abort a rebuild, without its id") {
  REQUIRE_OK(writer.AbortRebuild());
  REQUIRE_OK(admin.BeginRebuild({}, &rebuild));
  REQUIRE_OK(later.AddTo(writer));
  REQUIRE_OK(Open(server.Options()).AbortRebuild());
  CHECK(rebuild.Commit().code() == Code::kSuperseded);
  CHECK_FALSE(Stats().rebuilding);
  REQUIRE_OK(writer.Add("afterwards"));
  CHECK(Stats().shards == ShardsOn(server).size());
  CHECK(first.AreAllIn(reader));
  CHECK(later.AreAllIn(reader));
  CHECK(Open(server.Options(), "g").AbortRebuild().code() == Code::kNotFound);
}

TEST_CASE_METHOD(Fixture, "An abort frees shards that were never published") {
  // A rebuilder that dies while it makes them.
  server.Call(
      {"ACL", "SETUSER", "dying", "on", ">pass", "~*", "+@all", "-unlink"});
  server.Call({"CONFIG", "SET", "maxmemory", "20mb"});
  ClientOptions options = server.Options();
  options.user = "dying";
  options.password = "pass";
  REQUIRE_FALSE(Open(options).BeginRebuild({50'000'000}, &rebuild).ok());
  REQUIRE(ShardsOn(server).size() > Stats().shards);
  REQUIRE_OK(admin.AbortRebuild());
  CHECK(ShardsOn(server).size() == Stats().shards);
  CHECK(first.AreAllIn(reader));
}

TEST_CASE_METHOD(Fixture, "An abandoned rebuild can be freed at maxmemory") {
  REQUIRE_OK(admin.BeginRebuild({10'000'000}, &rebuild));
  server.Call({"CONFIG", "SET", "maxmemory", "20mb"});
  CHECK_THAT(writer.Add("a").message(),
             HasSubstring("maxmemory") && HasSubstring("redis abort"));
  CHECK(Open(server.Options(), "g").Create({10}).code() == Code::kUnavailable);
  CHECK(server.Call({"KEYS", "bloomline:g:*"}).empty());

  SECTION("by its handle") { REQUIRE_OK(rebuild.Abort()); }
  SECTION("by anyone") { REQUIRE_OK(reader.AbortRebuild()); }
  SECTION("by another rebuild") { REQUIRE_OK(RebuildWith(admin, first)); }
  REQUIRE_OK(later.AddTo(writer));
  CHECK(first.AreAllIn(reader));
  CHECK(later.AreAllIn(reader));
  CHECK(Stats().shards == ShardsOn(server).size());
}

TEST_CASE_METHOD(Fixture, "A rebuild with under half the keys is refused") {
  REQUIRE_OK(admin.BeginRebuild({}, &rebuild));
  CHECK(rebuild.Commit().code() == Code::kLimitExceeded);
  INFO("repeats do not count");
  for (int i = 0; i < 3; ++i) REQUIRE_OK(Keys(0, 45).AddTo(rebuild));
  CHECK_THAT(rebuild.Commit().message(),
             HasSubstring("about 45 keys, under half of the 100 that it") &&
                 HasSubstring("CommitAtLeast"));
  CHECK(first.AreAllIn(reader));

  SECTION("until it has half") {
    REQUIRE_OK(Keys(45, 10).AddTo(rebuild));
    REQUIRE_OK(rebuild.Commit());
  }
  SECTION("unless a minimum allows it") {
    const Status allowed = rebuild.CommitAtLeast(40);
    REQUIRE_OK(allowed);
    CHECK_THAT(allowed.warning(), HasSubstring("100 keys to about 45"));
  }
  CHECK(Keys(55, 45).Ask(reader).absent == 45);
}

TEST_CASE_METHOD(Fixture, "The capacity stands in for a count that was lost") {
  SECTION("in a restart") { server.Restart(); }
  SECTION("in a restart from a snapshot, whose count may be out of date") {
    server.RestartFrom(server.TakeSnapshot());
  }
  SECTION("with the manifest") { server.Call({"DEL", kManifest}); }
  SECTION("with every shard") {
    for (const std::string& shard : ShardsOn(server))
      server.Call({"DEL", shard});
  }
  // The first try must not make the second look like that of an empty filter.
  for (int tries = 0; tries < 2; ++tries) {
    REQUIRE_OK(admin.BeginRebuild({100'000}, &rebuild));
    REQUIRE_OK(Keys(0, 60).AddTo(rebuild));
    CHECK_THAT(rebuild.Commit().message(),
               HasSubstring("under half of the capacity of 100000"));
    CHECK(first.Ask(reader).unknown == 100);
  }
  REQUIRE_OK(Keys(0, 55'000).AddTo(rebuild));
  REQUIRE_OK(rebuild.Commit());
  CHECK(first.AreAllIn(reader));
}

TEST_CASE_METHOD(Fixture,
                 "A filter that has lost its manifest is not created anew") {
  server.Call({"DEL", kManifest});
  const Status refused = Open(server.Options()).Create({1000});
  CHECK(refused.code() == Code::kNeedsRebuild);
  CHECK_THAT(refused.message(), HasSubstring("lost its manifest"));
  CHECK(first.Ask(Open(server.Options())).unknown == 100);

  const std::string shard = ShardsOn(server).at(0);
  REQUIRE_OK(admin.Drop());
  INFO("a key that a late add makes after the drop is no obstacle");
  server.Call({"SETBIT", shard, "1000", "0"});
  REQUIRE_OK(admin.Create({1000}));
}

TEST_CASE_METHOD(Fixture, "A rebuild with too few keys can be refused") {
  REQUIRE_OK(admin.BeginRebuild({}, &rebuild));
  REQUIRE_OK(Keys(0, 10).AddTo(rebuild));
  const Status refused = rebuild.CommitAtLeast(11);
  CHECK(refused.code() == Code::kLimitExceeded);
  CHECK_THAT(refused.message(),
             HasSubstring("about 10, below the minimum of 11"));
  CHECK(first.AreAllIn(reader));

  INFO("it stays open, and the keys of other handles count");
  REQUIRE_OK(Keys(10, 990).AddTo(rebuild));
  REQUIRE_OK(rebuild.Flush());
  Rebuild other;
  REQUIRE_OK(writer.ResumeRebuild(rebuild.id(), &other));
  CHECK(other.CommitAtLeast(1100).code() == Code::kLimitExceeded);
  REQUIRE_OK(other.CommitAtLeast(900));
  CHECK(Keys(0, 1000).AreAllIn(reader));
}

TEST_CASE("A create that failed is not later reported as done") {
  Server server;
  const SharedFilter filter = Open(server.Options());
  server.Call({"CONFIG", "SET", "maxmemory", "20mb"});
  CHECK(filter.Create({50'000'000}).code() == Code::kUnavailable);
  CHECK(filter.Create({1000}).code() == Code::kNeedsRebuild);
  REQUIRE_OK(filter.Drop());
  REQUIRE_OK(filter.Create({1000}));
}

TEST_CASE("A first rebuild takes adds, and answers unknown until its commit") {
  Server server;
  const SharedFilter filter = Open(server.Options());
  Rebuild rebuild;
  REQUIRE_OK(Open(server.Options()).BeginRebuild({1000}, &rebuild));
  REQUIRE_OK(filter.Add("a"));
  CHECK(filter.Query("b") == Answer::kUnknown);
  REQUIRE_OK(rebuild.CommitAtLeast(1));
  CHECK(filter.Query("a") == Answer::kMaybe);
  CHECK(filter.Query("b") == Answer::kAbsent);
}

}  // namespace
}  // namespace bloomline::redis::test
