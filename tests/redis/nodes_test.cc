// The layer that talks to single nodes.

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <future>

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

std::future<void> Start(internal::Nodes& nodes,
                        const internal::Address& address,
                        const std::string& command) {
  return std::async(std::launch::async, [&nodes, address, command] {
    nodes.RunOne(address, command,
                 internal::Clock::now() + std::chrono::seconds(20));
  });
}

TEST_CASE("A call that keeps the only connection does not hold up another") {
  Server server;
  const ClientOptions options = server.Options();
  const auto address = internal::Address::Parse(options.addresses[0]);
  REQUIRE(address);
  internal::Nodes nodes(options);
  auto pop = Start(nodes, *address, internal::Encode({"BLPOP", "list", "0"}));
  REQUIRE(Eventually([&] { return server.Info("blocked_clients") == "1"; }));
  auto push = Start(nodes, *address, internal::Encode({"RPUSH", "list", "a"}));
  CHECK_NOTHROW(push.get());
  CHECK_NOTHROW(pop.get());
  CHECK(server.Text({"LLEN", "list"}) == "0");
}

// No event marks the end of the pool's rest, so the call must look again.
TEST_CASE("A call that queues behind a stuck opening dials for itself") {
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in bound = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof(bound);
  REQUIRE(bind(listener, reinterpret_cast<sockaddr*>(&bound), size) == 0);
  REQUIRE(getsockname(listener, reinterpret_cast<sockaddr*>(&bound), &size) ==
          0);
  REQUIRE(listen(listener, 2) == 0);

  internal::Nodes nodes({});
  std::vector<std::future<void>> calls;
  std::vector<int> unanswered;
  for (int i = 0; i < 2; ++i) {
    calls.push_back(Start(nodes, {"127.0.0.1", ntohs(bound.sin_port)},
                          internal::Encode({"PING"})));
    pollfd dialled = {listener, POLLIN, 0};
    REQUIRE(poll(&dialled, 1, 10'000) == 1);
    unanswered.push_back(accept(listener, nullptr, nullptr));
  }
  close(listener);
  for (const int fd : unanswered) close(fd);
  for (auto& call : calls) CHECK_THROWS(call.get());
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
