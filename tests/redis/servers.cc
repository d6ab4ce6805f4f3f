#include "redis/servers.h"

#include <algorithm>
#include <random>
#include <thread>

namespace bloomline::redis::test {
namespace {

using namespace std::chrono_literals;

// Below the range that the kernel gives to outgoing connections.
std::string RandomPort() {
  return std::to_string(10000 + std::random_device()() % 20000);
}

void Flatten(const redisReply& reply, Words* words) {
  if (reply.type == REDIS_REPLY_ARRAY) {
    for (size_t i = 0; i < reply.elements; ++i)
      Flatten(*reply.element[i], words);
  } else if (reply.type == REDIS_REPLY_INTEGER) {
    words->push_back(std::to_string(reply.integer));
  } else {
    words->emplace_back(reply.len > 0 ? reply.str : "", reply.len);
  }
}

bool Contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

bool Eventually(const std::function<bool()>& holds) {
  const auto end = std::chrono::steady_clock::now() + 30s;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(10ms);
  }
  return true;
}

const ScratchFolder& Certificates() {
  static const ScratchFolder folder;
  static const int status = Process({MAKE_CERTIFICATES, folder.path()}).Wait();
  REQUIRE(status == 0);
  return folder;
}

Server::Server(Mode mode) : mode_(mode) {
  REQUIRE(Eventually([&] {
    port_ = RandomPort();
    bus_port_ = RandomPort();
    std::filesystem::remove(folder_.Path("nodes.conf"));
    return Start();
  }));
}

// Its own log says that the port is its own, before we connect to it.
bool Server::Start() {
  const char* const other = std::getenv("BLOOMLINE_TEST_REDIS_SERVER");
  std::string config =
      "bind 127.0.0.1\nsave \"\"\nlogfile log\nhz 100\n"
      "enable-debug-command local\nrdbcompression no\n"
      "repl-diskless-sync-delay 0\nrepl-backlog-ttl 0\ndir " +
      folder_.path();
  if (mode_ == Mode::kPlain) {
    config += "\nport " + port_;
  } else {
    config += "\nport 0\ntls-replication yes\ntls-port " + port_ +
              "\ntls-ca-cert-file " + Certificates().Path("ca.crt") +
              "\ntls-cert-file " + Certificates().Path("node.crt") +
              "\ntls-key-file " + Certificates().Path("node.key");
  }
  if (mode_ == Mode::kTlsCluster) {
    config +=
        "\ncluster-enabled yes\ntls-cluster yes\ncluster-node-timeout 2000"
        "\ncluster-replica-validity-factor 0\ncluster-allow-replica-migration "
        "no"
        "\ncluster-replica-no-failover yes"
        "\ncluster-require-full-coverage no\ncluster-port " +
        bus_port_;
  }
  folder_.Write("log", "");
  process_.emplace(Words{other != nullptr ? other : REDIS_SERVER,
                         folder_.Write("config", config + settings_ + "\n")});
  REQUIRE(Eventually([&] {
    return process_->HasEnded() ||
           Contains(folder_.Read("log"), "Ready to accept");
  }));
  connections_.emplace(Options());
  return !process_->HasEnded();
}

void Server::Restart() {
  Kill();
  REQUIRE(Start());
}

ClientOptions Server::Options() const {
  ClientOptions options;
  options.addresses = {"127.0.0.1:" + port_};
  options.secret = kSecret;
  options.timeout = 10s;  // For a busy machine.
  if (mode_ == Mode::kPlain) return options;
  options.tls = true;
  options.ca_file = Certificates().Path("ca.crt");
  options.cert_file = Certificates().Path("node.crt");
  options.key_file = Certificates().Path("node.key");
  return options;
}

Words Server::Call(const Words& command) {
  const internal::Pipeline sent =
      connections_->RunOne(*internal::Address::Parse("127.0.0.1:" + port_),
                           internal::Encode({command.begin(), command.end()}),
                           internal::Clock::now() + 20s);
  Words words;
  Flatten(*sent.replies[0], &words);
  return words;
}

std::string Server::Info(const std::string& field) {
  return std::string(internal::InfoField(Text({"INFO"}), field));
}

std::string Server::TakeSnapshot() {
  REQUIRE(Eventually([&] { return Text({"SAVE"}) == "OK"; }));
  return folder_.Read("dump.rdb");
}

void Server::RestartFrom(const std::string& snapshot) {
  Kill();
  folder_.Write("dump.rdb", snapshot);
  Restart();
}

TestCluster::TestCluster() {
  for (int i = 0; i < 6; ++i) {
    Server& server = *servers_.emplace_back(
        std::make_unique<Server>(Server::Mode::kTlsCluster));
    server.Call({"CLUSTER", "SET-CONFIG-EPOCH", std::to_string(i + 1)});
    for (int j = 0; j < i; ++j) {
      server.Call({"CLUSTER", "MEET", "127.0.0.1", servers_[j]->port(),
                   servers_[j]->bus_port()});
    }
  }
  for (int i = 0; i < 3; ++i) {
    REQUIRE(servers_[i]->Text(
                {"CLUSTER", "ADDSLOTSRANGE", std::to_string(16384 * i / 3),
                 std::to_string(16384 * (i + 1) / 3 - 1)}) == "OK");
    const std::string id = servers_[i]->Text({"CLUSTER", "MYID"});
    REQUIRE(Eventually([&] {
      return servers_[i + 3]->Text({"CLUSTER", "REPLICATE", id}) == "OK";
    }));
  }
  Settle();
}

Server& TestCluster::AddPrimary() {
  Server& added = *servers_.emplace_back(
      std::make_unique<Server>(Server::Mode::kTlsCluster));
  for (Server* server : Running()) {
    if (server == &added) continue;
    added.Call(
        {"CLUSTER", "MEET", "127.0.0.1", server->port(), server->bus_port()});
  }
  REQUIRE(Eventually([&] {
    for (Server* server : Running()) {
      const std::string nodes = server->Text({"CLUSTER", "NODES"});
      if (!Contains(nodes, added.Text({"CLUSTER", "MYID"})) ||
          Contains(nodes, "handshake")) {
        return false;
      }
    }
    return Contains(added.Text({"CLUSTER", "INFO"}), "cluster_state:ok");
  }));
  return added;
}

ClientOptions TestCluster::Options() const {
  ClientOptions options = servers_[0]->Options();
  options.addresses.push_back(servers_[1]->Options().addresses[0]);
  options.addresses.push_back(servers_[5]->Options().addresses[0]);
  return options;
}

std::vector<Server*> TestCluster::Running() {
  std::vector<Server*> running;
  for (const auto& server : servers_) {
    if (server->is_running()) running.push_back(server.get());
  }
  return running;
}

std::vector<Server*> TestCluster::Primaries() {
  std::vector<Server*> primaries;
  for (Server* server : Running()) {
    if (server->Info("role") == "master") primaries.push_back(server);
  }
  return primaries;
}

Server& TestCluster::OwnerOf(const std::string& key) {
  for (Server* server : Primaries()) {
    if (server->Text({"EXISTS", key}) == "1") return *server;
  }
  throw std::runtime_error("no primary has " + key);
}

Server& TestCluster::PrimaryOtherThan(const Server& other) {
  const std::vector<Server*> primaries = Primaries();
  return *primaries[primaries[0] == &other ? 1 : 0];
}

Server& TestCluster::ReplicaOf(Server& primary) {
  for (Server* server : Running()) {
    if (server->Info("master_port") == primary.port()) return *server;
  }
  throw std::runtime_error("a primary has no replica");
}

void TestCluster::Settle() {
  REQUIRE(Eventually([&] {
    size_t replicas = 0;
    for (Server* server : Running()) {
      if (!Contains(server->Text({"CLUSTER", "INFO"}),
                    "cluster_state:ok\r\ncluster_slots_assigned:"
                    "16384\r\ncluster_slots_ok:16384"))
        return false;
      // Each node must know who follows whom, or it votes for no failover.
      const std::string nodes = server->Text({"CLUSTER", "NODES"});
      size_t followers = 0;
      for (size_t at = 0;
           (at = nodes.find("slave", at + 1)) != std::string::npos;) {
        ++followers;
      }
      if (followers + 3 < Running().size()) return false;
      if (server->Info("role") == "slave") {
        if (server->Info("master_link_status") != "up") return false;
      } else {
        replicas +=
            internal::NodeInfo::Parse(server->Text({"INFO"})).replicas.size();
      }
    }
    return Primaries().size() == 3 && replicas + 3 == Running().size();
  }));
}

void TestCluster::Promote(Server& replica) {
  REQUIRE(Eventually([&] {
    replica.Call({"CLUSTER", "FAILOVER", "FORCE"});
    std::this_thread::sleep_for(200ms);
    return replica.Info("role") == "master";
  }));
  Settle();
}

void TestCluster::Migrate(const std::string& key, Server& to,
                          const std::function<void()>& once_open) {
  Server& from = OwnerOf(key);
  const std::string slot = from.Text({"CLUSTER", "KEYSLOT", key});
  const std::string to_id = to.Text({"CLUSTER", "MYID"});
  const auto step = [](Server& server, const Words& command) {
    REQUIRE(server.Text(command) == "OK");
    std::this_thread::sleep_for(30ms);
  };
  step(to, {"CLUSTER", "SETSLOT", slot, "IMPORTING",
            from.Text({"CLUSTER", "MYID"})});
  step(from, {"CLUSTER", "SETSLOT", slot, "MIGRATING", to_id});
  if (once_open) once_open();
  for (const std::string& each :
       from.Call({"CLUSTER", "GETKEYSINSLOT", slot, "100"})) {
    step(from,
         {"MIGRATE", "127.0.0.1", to.port(), each, "0", "10000", "REPLACE"});
  }
  step(to, {"CLUSTER", "SETSLOT", slot, "NODE", to_id});
  for (Server* server : Primaries()) {
    step(*server, {"CLUSTER", "SETSLOT", slot, "NODE", to_id});
  }
}

void Follow(Server& replica, Server& primary) {
  replica.Call({"REPLICAOF", "127.0.0.1", primary.port()});
  REQUIRE(Eventually([&] {
    if (replica.Info("master_link_status") != "up" ||
        replica.Info("master_replid") != primary.Info("master_replid")) {
      return false;
    }
    const std::string replicas = primary.Info("connected_slaves");
    return replicas != "0" &&
           primary.Text({"WAIT", replicas, "100"}) == replicas;
  }));
  // After a diskless sync, a primary may hold back its writes for a second
  // more. A message travels as a write does, so it shows when they flow.
  primary.Call({"PUBLISH", "following", ""});
  const int64_t sent = std::stoll(primary.Info("master_repl_offset"));
  REQUIRE(Eventually(
      [&] { return std::stoll(replica.Info("master_repl_offset")) >= sent; }));
}

SharedFilter Open(const ClientOptions& options, const std::string& name) {
  Client client;
  SharedFilter filter;
  REQUIRE_OK(Client::Create(options, &client));
  REQUIRE_OK(client.Open(name, &filter));
  return filter;
}

Words ShardsOn(Server& server, const std::string& name) {
  Words shards = server.Call({"KEYS", "bloomline:" + name + ":*}"});
  std::sort(shards.begin(), shards.end());
  return shards;
}

}  // namespace bloomline::redis::test
