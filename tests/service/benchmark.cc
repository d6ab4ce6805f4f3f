// Measures a shared filter of 50 million keys on loopback, directly and through
// bloomline-serve. It fails on a wrong answer, never on a time.

#include <cstdio>
#include <thread>

#include "redis/keys.h"
#include "redis/servers.h"
#include "service/http_load.h"

namespace bloomline::redis::test {
namespace {

constexpr size_t kKeys = 50'000'000;
constexpr size_t kBatch = 4000;
constexpr char kToken[] = "the-token-of-the-benchmark";

double SecondsFor(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
      .count();
}

void RebuildWhole(const SharedFilter& filter, double rate) {
  Rebuild rebuild;
  Status status = filter.BeginRebuild({kKeys, rate}, &rebuild);
  for (size_t first = 0; first < kKeys && status.ok(); first += kBatch) {
    status = Keys(first, kBatch).AddTo(rebuild);
  }
  CHECK(StatusText(status.ok() ? rebuild.Commit() : status) == "ok");
}

double UsedMemory(const std::vector<Server*>& primaries) {
  double bytes = 0;
  for (Server* server : primaries)
    bytes += std::stod(server->Info("used_memory"));
  return bytes;
}

void MeasureBatches(const SharedFilter& filter, double rate) {
  constexpr size_t kProbes = 4'000'000;
  size_t maybe = 0;
  const double querying = SecondsFor([&] {
    for (size_t first = kKeys; first < kKeys + kProbes; first += kBatch) {
      const Tally tally = Keys(first, kBatch).Ask(filter);
      REQUIRE_OK(tally.status);
      maybe += tally.maybe;
    }
  });
  std::printf("  queries: %.0f keys/s; rate %.4f%% for a target of %g%%\n",
              kProbes / querying, 100.0 * static_cast<double>(maybe) / kProbes,
              100 * rate);
  constexpr size_t kAdds = 400'000;
  for (size_t first = 0; first < kKeys; first += kKeys / kAdds * kBatch) {
    REQUIRE(Keys(first, kBatch).AreAllIn(filter));
  }
  const double adding = SecondsFor([&] {
    for (size_t first = 0; first < kAdds; first += kBatch)
      REQUIRE_OK(Keys(first, kBatch).AddTo(filter));
  });
  std::printf("  adds: %.0f keys/s\n", kAdds / adding);
}

void MeasureHttp(const ClientOptions& options, const SharedFilter& filter,
                 double rate) {
  const ScratchFolder folder;
  Words command = {"/bin/sh",
                   "-c",
                   "exec \"$@\" 2>\"$0\"",
                   folder.Path("log"),
                   SERVE,
                   "--port",
                   "0",
                   "--redis",
                   options.addresses[0],
                   "--secret-file",
                   folder.Write("secret", options.secret),
                   "--token-file",
                   folder.Write("token", kToken)};
  if (options.tls) {
    command.insert(
        command.end(),
        {"--redis-tls", "--redis-ca-file", options.ca_file, "--redis-cert-file",
         options.cert_file, "--redis-key-file", options.key_file});
  }
  const Process service(command);
  std::string log;
  REQUIRE(Eventually([&] {
    return (log = folder.Read("log")).find('\n') != std::string::npos;
  }));
  log.resize(log.find('\n'));
  const std::string url = log.substr(log.find("http")) + "/v1/filters/f";

  const auto measure = [&](const char* name,
                           const std::function<void()>& work) {
    const HttpLoad load = HttpLoad::During(url, kToken, kKeys, work);
    std::printf(
        "  HTTP, %s: %.0f requests/s for %.1f s; p50 %.2f ms, p99 %.2f ms, max "
        "%.1f ms\n",
        name, static_cast<double>(load.milliseconds.size()) / load.seconds,
        load.seconds, load.Percentile(0.5), load.Percentile(0.99),
        load.Percentile(1));
    CHECK(load.failed == 0);
  };
  measure("warming up",
          [] { std::this_thread::sleep_for(std::chrono::seconds(3)); });
  measure("steady",
          [] { std::this_thread::sleep_for(std::chrono::seconds(20)); });
  measure("during a rebuild", [&] { RebuildWhole(filter, rate); });
}

void Measure(const ClientOptions& options,
             const std::vector<Server*>& primaries, double rate) {
  const SharedFilter filter = Open(options);
  const double before = UsedMemory(primaries);
  const double rebuilding = SecondsFor([&] { RebuildWhole(filter, rate); });
  std::this_thread::sleep_for(
      std::chrono::seconds(5));  // Redis shrinks idle buffers.
  SharedFilterStats stats;
  const double grown = UsedMemory(primaries) - before;
  REQUIRE_OK(filter.Stats(&stats));
  const auto bytes = static_cast<double>(stats.filter.bytes);
  std::printf(
      "  rebuild: %.1f s; %u shards of %.0f bytes in all; Redis grew by %.4f "
      "times that\n",
      rebuilding, stats.shards, bytes, grown / bytes);
  MeasureBatches(filter, rate);
  MeasureHttp(options, filter, rate);
}

TEST_CASE("single") {
  Server server;
  std::printf("One Redis %s, at 1%%\n", server.Info("redis_version").c_str());
  Measure(server.Options(), {&server}, 0.01);
}

TEST_CASE("cluster") {
  TestCluster cluster;
  for (Server* server : cluster.Running()) {  // Back to Redis's defaults.
    server->Call(
        {"CONFIG", "SET", "cluster-node-timeout", "15000", "hz", "10"});
  }
  std::printf("A TLS cluster of three primaries with replicas, at 0.1%%\n");
  Measure(cluster.Options(), cluster.Primaries(), 0.001);
}

}  // namespace
}  // namespace bloomline::redis::test
