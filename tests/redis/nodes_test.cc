// The layer that talks to single nodes.

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <csignal>
#include <future>
#include <thread>

#include "cluster/node_info.h"
#include "cluster/stream.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

using internal::NodeInfo;
using Ports = std::vector<uint16_t>;

// A primary at offset 100, with a replica for each pair of port and offset.
NodeInfo PrimaryOf(const std::vector<std::pair<uint16_t, uint64_t>>& replicas) {
  NodeInfo node;
  node.history = "first";
  node.offset = 100;
  for (const auto& [port, offset] : replicas) {
    node.replicas.push_back({{"127.0.0.1", port}, offset});
  }
  return node;
}

Ports Credited(const NodeInfo& before, int64_t confirmed, NodeInfo after) {
  after.MarkReplicas(before, confirmed);
  Ports ports;
  for (const NodeInfo::Replica& replica : after.replicas) {
    if (replica.has_writes) ports.push_back(replica.address.port);
  }
  return ports;
}

TEST_CASE("Only a replica that must have confirmed is credited with a write") {
  const NodeInfo before = PrimaryOf({{1, 90}, {2, 90}});
  CHECK(Credited(before, 2, before) == Ports{1, 2});
  CHECK(Credited(before, 1, before).empty());
  CHECK(Credited(before, 1, PrimaryOf({{1, 90}, {2, 100}})) == Ports{2});

  // The one that confirmed has left.
  CHECK(Credited(before, 1, PrimaryOf({{1, 90}})).empty());

  // A newcomer may be among those counted.
  CHECK(Credited(before, 2, PrimaryOf({{1, 90}, {2, 90}, {3, 90}})).empty());
  CHECK(Credited(before, 2, PrimaryOf({{1, 90}, {3, 90}})).empty());

  NodeInfo restarted = PrimaryOf({{1, 100}, {2, 100}});
  restarted.history = "second";
  CHECK(Credited(before, 2, restarted).empty());
}

TEST_CASE("A call that keeps the only connection does not hold up another") {
  Server server;
  const ClientOptions options = server.Options();
  const auto address = internal::Address::Parse(options.addresses[0]);
  REQUIRE(address);
  internal::Nodes nodes(options);
  const auto start = [&](const std::string& command) {
    auto call = std::async(std::launch::async, [&, command] {
      nodes.RunOne(*address, command,
                   internal::Clock::now() + std::chrono::seconds(10));
    });
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    return call;
  };

  // The second call queues behind the first one's opening, and then its rest.
  server.Signal(SIGSTOP);
  auto pop = start(internal::Encode({"BLPOP", "list", "0"}));
  auto push = start(internal::Encode({"RPUSH", "list", "item"}));
  server.Signal(SIGCONT);
  CHECK_NOTHROW(push.get());
  CHECK_NOTHROW(pop.get());
  CHECK(server.Text({"LLEN", "list"}) == "0");
}

TEST_CASE("An idle connection is probed before a NAT would forget it") {
  const Server server;
  const auto address = internal::Address::Parse(server.Options().addresses[0]);
  REQUIRE(address);
  internal::Stream stream(*address, nullptr);
  const auto option = [fd = stream.Send().fd](int level, int name) {
    int value = 0;
    socklen_t size = sizeof(value);
    REQUIRE(getsockopt(fd, level, name, &value, &size) == 0);
    return value;
  };
  CHECK(option(SOL_SOCKET, SO_KEEPALIVE) != 0);
  CHECK(option(IPPROTO_TCP, TCP_KEEPIDLE) <= 30);
}

}  // namespace
}  // namespace bloomline::redis::test
