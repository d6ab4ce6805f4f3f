// Pins what is stored in Redis, as docs/redis-protocol.md has it.

#include <fstream>

#include "bloomline/filter.h"
#include "filter/keyed_hash.h"
#include "redis/keys.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

using Code = Status::Code;

std::string Golden(const std::string& name) {
  std::ifstream file(GOLDEN_FOLDER "/" + name, std::ios::binary);
  REQUIRE(file);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string Replaced(std::string text, const std::string& from,
                     const std::string& to) {
  REQUIRE_THAT(text, HasSubstring(from));
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos;
       at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// The golden filter holds Keys(0, 1000) in two shards.
const Words& GoldenShardNames() {
  static const Words names = {"bloomline:f:00000000000000a1:0{3125}",
                              "bloomline:f:00000000000000a1:1{11689}"};
  return names;
}

void StoreGolden(Server& server) {
  server.Call({"SET", kManifest,
               Replaced(Golden("v1-manifest.json"), "HISTORY",
                        server.Info("master_replid"))});
  server.Call({"SET", GoldenShardNames()[0], Golden("v1-shard-0")});
  server.Call({"SET", GoldenShardNames()[1], Golden("v1-shard-1")});
}

TEST_CASE("A filter of format 1 opens whole, and adds set the same bits") {
  Server server;
  StoreGolden(server);
  const SharedFilter filter = Open(server.Options());
  CHECK(Keys(0, 1000).AreAllIn(filter));
  CHECK(Keys::Strangers(1000).Ask(filter).absent == 1000);

  for (const std::string& name : GoldenShardNames()) {
    server.Call({"SETRANGE", name, "64", std::string(62 * 64, '\xFF')});
  }
  REQUIRE_OK(Keys(0, 1000).AddTo(filter));
  CHECK(server.Text({"GET", GoldenShardNames()[0]}) == Golden("v1-shard-0"));
  CHECK(server.Text({"GET", GoldenShardNames()[1]}) == Golden("v1-shard-1"));
}

TEST_CASE("The shards hold the core's blocked filter, inverted") {
  Server server;
  const double rate = GENERATE(0.01, 1e-9);
  // Exactly one shard of 62 lines.
  FilterOptions options = {FilterKind::kBlocked, 0, rate};
  for (FilterStats plan; plan.bytes < 62 * 64;) {
    ++options.capacity;
    REQUIRE_OK(Filter::Plan(options, &plan));
  }
  Filter core;
  REQUIRE_OK(Filter::Create(options, &core));
  const internal::KeyedHash hash(kSecret, "f");
  for (int i = 0; i < 100; ++i)
    REQUIRE_OK(core.AddHash(hash("key-" + std::to_string(i))));
  std::string block;
  REQUIRE_OK(core.Freeze(&block));
  for (char& byte : block) byte = static_cast<char>(~byte);

  REQUIRE_OK(RebuildWith(Open(server.Options()), Keys(0, 100),
                         {options.capacity, rate}));
  CHECK(server.Text({"GETRANGE", ShardsOn(server).at(0), "64", "-1"}) ==
        block.substr(0, 62 * 64));
}

TEST_CASE("A damaged manifest is an error, which a rebuild mends") {
  Server server;
  StoreGolden(server);
  const std::string whole = server.Text({"GET", kManifest});
  Words damaged = {"", "[]", std::string(100'000, '['),
                   whole.substr(0, whole.size() / 2)};
  for (const auto& [from, to] :
       std::vector<std::pair<std::string, std::string>>{
           {"\"probes\": 11", "\"probes\": 25"},
           {"\"probes\": 11", "\"probes\": 0"},
           {"\"shards\": 2", "\"shards\": 4294967298"},
           {"\"lines_per_shard\": 62", "\"lines_per_shard\": -1"},
           {"\"epoch\": 3", "\"epoch\": 1e300"},
           {"\"homes\"", "\"houses\""},
           {"\"primary\"", "\"anyone\""}}) {
    damaged.push_back(Replaced(whole, from, to));
  }
  for (const std::string& text : damaged) {
    server.Call({"SET", kManifest, text});
    const Tally tally = Keys(0, 5).Ask(Open(server.Options()));
    CHECK(tally.status.code() == Code::kCorruption);
    CHECK(tally.unknown == 5);
  }
  REQUIRE_OK(RebuildWith(Open(server.Options()), Keys(0, 5), {100}));
  CHECK(ShardsOn(server).size() == 1);
}

TEST_CASE("A running client notices a rebuild into a newer format") {
  Server server;
  StoreGolden(server);
  const SharedFilter filter = Open(server.Options());
  REQUIRE(Keys(0, 5).AreAllIn(filter));

  server.Call({"SET", kManifest, R"({"format": 2})"});
  for (const std::string& name : GoldenShardNames()) {
    server.Call({"BITFIELD", name, "SET", "i64", "0", "4"});
  }
  CHECK(filter.Add("a").code() == Code::kUnsupported);

  for (const std::string& name : GoldenShardNames()) server.Call({"DEL", name});
  CHECK(Keys::Strangers(5).Ask(filter).unknown == 5);
  CHECK(server.Text({"GET", kManifest}) == R"({"format": 2})");
}

TEST_CASE("A newer format is left alone") {
  Server server;
  server.Call({"SET", kManifest, R"({"format": 2})"});
  const SharedFilter filter = Open(server.Options());
  CHECK(filter.Add("a").code() == Code::kUnsupported);
  CHECK(RebuildWith(filter, {}, {100}).code() == Code::kUnsupported);
  CHECK(filter.Drop().code() == Code::kUnsupported);
  CHECK(filter.ForceDrop().code() == Code::kUnsupported);
  CHECK(server.Text({"GET", kManifest}) == R"({"format": 2})");
}

}  // namespace
}  // namespace bloomline::redis::test
