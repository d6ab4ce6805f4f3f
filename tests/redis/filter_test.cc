#include <future>

#include "redis/workload.h"

namespace bloomline::redis::test {
namespace {

using Code = Status::Code;

TEST_CASE("A shared filter keeps its keys and meets its rate") {
  Server server;
  const double rate = GENERATE(0.01, 0.001);
  const SharedFilter filter = Open(server.Options());
  REQUIRE_OK(filter.Create({30'000, rate}));
  const Keys keys(0, 30'000);
  REQUIRE_OK(keys.AddTo(filter));
  CHECK(keys.AreAllIn(Open(server.Options())));

  const Tally strangers = Keys::Strangers(200'000).Ask(filter);
  REQUIRE_OK(strangers.status);
  CHECK(strangers.maybe < 200'000 * rate * 1.15);

  SharedFilterStats stats;
  REQUIRE_OK(filter.Stats(&stats));
  CHECK_THAT(stats.filter.estimated_keys, WithinRel(30'000, 0.02));
  CHECK_THAT(stats.filter.rate, WithinRel(strangers.maybe / 2e5, 0.25));
  CHECK(stats.filter.target_rate == rate);
  CHECK(stats.shards == ShardsOn(server).size());
  CHECK(stats.unknown_shards == 0);
  CHECK_FALSE(stats.filter.saturated);

  REQUIRE_OK(Keys(30'000, 15'000).AddTo(filter));
  REQUIRE_OK(filter.Stats(&stats));
  CHECK(stats.filter.saturated);
}

TEST_CASE("A burst of threads shares one filter and its connections") {
  Server server(Server::Mode::kTls);
  REQUIRE_OK(Open(server.Options()).Create({100'000}));
  const SharedFilter filter = Open(server.Options());
  std::vector<std::future<bool>> threads(64);
  for (size_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::async(std::launch::async, [&, i] {
      const Keys keys(i * 10, 10);
      return keys.AddTo(filter).ok() && keys.AreAllIn(filter);
    });
  }
  for (std::future<bool>& thread : threads) CHECK(thread.get());
}

TEST_CASE("A child process does not share its parent's connections") {
  Server server;
  const SharedFilter filter = Open(server.Options());
  REQUIRE_OK(RebuildWith(filter, Keys(0, 100), {100}));
  const int before = std::stoi(server.Info("total_connections_received"));
  const pid_t child = fork();
  if (child == 0) _exit(Keys(0, 100).AreAllIn(filter) ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(Keys(0, 100).AreAllIn(filter));
  CHECK(std::stoi(server.Info("total_connections_received")) == before + 1);
}

TEST_CASE("Any bytes are a key, and none reach Redis") {
  Server server;
  const SharedFilter filter = Open(server.Options());
  REQUIRE_OK(filter.Create({1000, 1e-9}));
  server.Call({"CONFIG", "SET", "slowlog-log-slower-than", "0"});
  for (const std::string& key :
       Words{"", std::string("\0\r\n", 3), "private@mail",
             std::string(1 << 20, 'x')}) {
    CHECK(filter.Query(key) == Answer::kAbsent);
    REQUIRE_OK(filter.Add(key));
    CHECK(filter.Query(key) == Answer::kMaybe);
  }
  const Words commands = server.Call({"SLOWLOG", "GET", "100"});
  CHECK(std::count(commands.begin(), commands.end(), "BITFIELD") == 4);
  for (const std::string& word : commands)
    CHECK_THAT(word, !HasSubstring("private"));
}

TEST_CASE("Create, reset and drop reach clients that have cached the filter") {
  Server server;
  const SharedFilter admin = Open(server.Options());
  const SharedFilter user = Open(server.Options());
  const SharedFilter neighbour = Open(server.Options(), "f.2");
  CHECK(user.Add("a").code() == Code::kNotFound);
  CHECK(user.Query("a") == Answer::kUnknown);
  CHECK(admin.Reset().code() == Code::kNotFound);
  CHECK(admin.Drop().code() == Code::kNotFound);
  CHECK(server.Text({"DBSIZE"}) == "0");

  REQUIRE_OK(RebuildWith(neighbour, Keys(0, 10), {100}));
  REQUIRE_OK(admin.Create({1000}));
  REQUIRE_OK(user.Add("a"));
  CHECK(admin.Create({1000}).code() == Code::kAlreadyExists);
  CHECK(user.Query("a") == Answer::kMaybe);

  REQUIRE_OK(admin.Reset());
  CHECK(user.Query("a") == Answer::kAbsent);

  REQUIRE_OK(admin.Drop());
  CHECK(user.Add("b").code() == Code::kNotFound);
  CHECK(server.Call({"KEYS", "bloomline:f:*"}).empty());
  REQUIRE_OK(admin.Create({5000}));
  REQUIRE_OK(user.Add("c"));
  CHECK(admin.Query("c") == Answer::kMaybe);
  CHECK(Keys(0, 10).AreAllIn(neighbour));
}

TEST_CASE("Impossible settings are refused before anything is stored") {
  Server server;
  const SharedFilter filter = Open(server.Options());
  CHECK_THAT(filter.Create({}).message(), HasSubstring("capacity"));
  for (const double rate : {-1.0, 1e-10, 1.0, std::nan("")}) {
    CHECK_THAT(filter.Create({10, rate}).message(),
               HasSubstring("between 1e-9 and 0.9"));
  }
  CHECK_THAT(filter.Create({10, 0.1, Trust{3}}).message(),
             HasSubstring("trust"));
  CHECK(filter.Create({10'000'000'000}).code() == Code::kLimitExceeded);
  CHECK_FALSE(filter.Create({UINT64_MAX}).ok());
  CHECK(server.Text({"DBSIZE"}) == "0");
}

TEST_CASE("A filter can pass the limit of one Redis string") {
  Server server;
  const SharedFilter filter = Open(server.Options());
  REQUIRE_OK(filter.Create({450'000'000}));
  const Keys keys(0, 5000);
  REQUIRE_OK(keys.AddTo(filter));
  CHECK(keys.AreAllIn(filter));
  SharedFilterStats stats;
  REQUIRE_OK(filter.Stats(&stats));
  CHECK(stats.filter.bytes > 512 << 20);
  CHECK_THAT(std::stod(server.Info("used_memory")),
             WithinRel(static_cast<double>(stats.filter.bytes), 0.05));
}

TEST_CASE("A server that loses data answers unknown until a rebuild") {
  Server server;
  const Trust trust = GENERATE(Trust::kPrimary, Trust::kReplicas);
  Workload load(server.Options(), trust);
  load.AwaitAcknowledged();
  const std::string snapshot = server.TakeSnapshot();
  load.AwaitAcknowledged();
  for (const auto& lose : std::vector<std::function<void()>>{
           [&] { server.RestartFrom(snapshot); },
           [&] { server.Call({"FLUSHALL"}); }, [&] { server.Kill(); }}) {
    lose();
    load.AwaitTried();
    CHECK(load.CheckNothingIsLost().maybe == 0);
    if (!server.is_running()) server.Restart();
    load.CheckRebuildRestores();
  }
}

TEST_CASE("An add to a deleted shard does not bring back a believable one") {
  Server server;
  const SharedFilter filter = Open(server.Options());
  REQUIRE_OK(RebuildWith(filter, Keys(0, 500), {1000}));
  const std::string shard = ShardsOn(server).at(0);
  server.Call({"DEL", shard});
  // As a writer that is cut off before it can tidy up leaves it.
  server.Call({"SETBIT", shard, std::to_string(4032 * 8 - 1), "0"});
  CHECK(Keys(0, 500).Ask(filter).unknown == 500);
  REQUIRE_OK(filter.Add("later"));
  CHECK(filter.Query("later") == Answer::kUnknown);
}

TEST_CASE("A manifest that is put back by hand is not believed") {
  Server server;
  const SharedFilter filter = Open(server.Options());
  REQUIRE_OK(RebuildWith(filter, Keys(0, 10), {1000}));
  const std::string earlier = server.Text({"GET", kManifest});
  Rebuild open;
  REQUIRE_OK(filter.BeginRebuild({}, &open));
  server.Call({"SET", kManifest, earlier});

  SECTION("by a client that has seen a later one") {
    CHECK(open.Flush().code() == Code::kNeedsRebuild);
  }
  SECTION("by a writer that finds a later stamp") {
    CHECK(Open(server.Options()).Add("a").code() == Code::kNeedsRebuild);
  }
  SECTION("by a rebuilder") {
    Rebuild rebuild;
    REQUIRE_OK(Open(server.Options()).BeginRebuild({}, &rebuild));
    CHECK(filter.Query("a") == Answer::kUnknown);
  }
  REQUIRE_OK(RebuildWith(Open(server.Options()), Keys(0, 10)));
  CHECK(Keys(0, 10).AreAllIn(filter));
}

}  // namespace
}  // namespace bloomline::redis::test
