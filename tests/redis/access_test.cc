// Names, secrets, log-ins and certificates.

#include <csignal>

#include "redis/keys.h"
#include "redis/servers.h"

namespace bloomline::redis::test {
namespace {

using Code = Status::Code;

Status Ping(const ClientOptions& options) {
  Client client;
  const Status status = Client::Create(options, &client);
  return status.ok() ? client.Ping() : status;
}

TEST_CASE("A name can neither reach other keys nor choose a slot") {
  Server server;
  Client client;
  REQUIRE_OK(Client::Create(server.Options(), &client));
  SharedFilter filter;
  for (const std::string& name :
       Words{"", "a:b", "{a}", "*", "a?", "[a]", "a b", "a\r\n", "..", "é",
             std::string("a\0b", 3), std::string(101, 'a')}) {
    CHECK(client.Open(name, &filter).code() == Code::kInvalidArgument);
  }
  CHECK(filter.Add("a").code() == Code::kInvalidArgument);
  CHECK(filter.Query("a") == Answer::kUnknown);
  REQUIRE_OK(client.Open("Users_2.eu-west", &filter));
}

TEST_CASE("Another secret can only drop a filter, and only by force") {
  Server server;
  REQUIRE_OK(Open(server.Options()).Create({100}));
  ClientOptions options = server.Options();
  options.secret = "some other long secret";
  const SharedFilter filter = Open(options);
  CHECK(filter.Add("a").code() == Code::kDenied);
  CHECK(filter.Query("a") == Answer::kUnknown);
  CHECK(filter.Reset().code() == Code::kDenied);
  CHECK(filter.AbortRebuild().code() == Code::kDenied);
  const Status refused = filter.Drop();
  CHECK(refused.code() == Code::kDenied);
  CHECK_THAT(refused.message(), HasSubstring("ForceDrop"));
  CHECK(Open(server.Options()).Query("a") == Answer::kAbsent);
  const Status dropped = filter.ForceDrop();
  REQUIRE_OK(dropped);
  CHECK_THAT(dropped.warning(), HasSubstring("another secret"));
  CHECK(server.Text({"DBSIZE"}) == "0");
}

TEST_CASE("A secret's file works however it was saved") {
  Server server;
  REQUIRE_OK(Open(server.Options()).Create({100}));
  const ScratchFolder folder;
  ClientOptions options = server.Options();
  options.secret.clear();
  const std::string secret = kSecret;
  for (const std::string& text :
       {secret, secret + "\n", "\xEF\xBB\xBF" + secret + " \r\n"}) {
    options.secret_file = folder.Write("secret", text);
    REQUIRE_OK(Open(options).Add("a"));
  }
  for (const auto& [text, cause] :
       std::vector<std::pair<std::string, std::string>>{
           {"\n", "is empty"},
           {"short", "16"},
           {"\xFF\xFE" + secret, "UTF-16"},
           {std::string(100'000, 'a'), "larger than"}}) {
    options.secret_file = folder.Write("secret", text);
    CHECK_THAT(Ping(options).message(), HasSubstring(cause));
  }
  options.secret_file = folder.Path("missing");
  CHECK_THAT(Ping(options).message(), HasSubstring("missing: No such file"));
}

TEST_CASE(
    "The documented ACL rules are enough, and passwords stay out of messages") {
  Server server;
  server.Call({"ACL",
               "SETUSER",
               "app",
               "on",
               ">right-password",
               "~bloomline:f:*",
               "+get",
               "+set",
               "+getrange",
               "+setrange",
               "+strlen",
               "+exists",
               "+bitfield",
               "+bitop",
               "+unlink",
               "+scan",
               "+eval",
               "+info",
               "+ping",
               "+wait",
               "+asking",
               "+cluster|slots",
               "+cluster|shards"});
  ClientOptions options = server.Options();
  options.user = "app";
  options.password = "right-password";
  REQUIRE_OK(RebuildWith(Open(options), Keys(0, 1000), {1000}));
  REQUIRE_OK(Open(options).Add("a"));
  CHECK(Open(options, "g").Create({10}).code() == Code::kDenied);
  REQUIRE_OK(Open(options).AbortRebuild());
  REQUIRE_OK(Open(options).Drop());

  options.password = "wrong-password";
  const Status refused = Ping(options);
  CHECK(refused.code() == Code::kDenied);
  CHECK_THAT(refused.message(), !HasSubstring("wrong-password"));
  options.addresses = {"redis://app:wrong-password@127.0.0.1:" + server.port()};
  CHECK_THAT(Ping(options).message(),
             HasSubstring("host:port") && !HasSubstring("wrong"));

  server.Call({"CONFIG", "SET", "requirepass", "another"});
  CHECK(Ping(server.Options()).code() == Code::kDenied);
}

TEST_CASE("A refused log-in is reported before another node's silence") {
  Server silent;
  Server locked;
  locked.Call({"CONFIG", "SET", "requirepass", "another"});
  ClientOptions options = silent.Options();
  silent.Signal(SIGSTOP);
  options.timeout = std::chrono::milliseconds(100);
  CHECK_THAT(Ping(options).message(), HasSubstring("while connecting"));

  options.timeout = std::chrono::seconds(2);
  options.addresses.push_back(locked.Options().addresses[0]);
  CHECK(Ping(options).code() == Code::kDenied);
}

TEST_CASE("The server's certificate is verified") {
  Server server(Server::Mode::kTls);
  ClientOptions options = server.Options();
  REQUIRE_OK(Ping(options));
  SECTION("for the name that is given") {
    options.server_name = "redis.test";
    REQUIRE_OK(Ping(options));
    options.server_name = "other.test";
    CHECK(Ping(options).code() == Code::kDenied);
  }
  SECTION("against the roots that are given") {
    options.ca_file = Certificates().Path("stranger.crt");
    CHECK(Ping(options).code() == Code::kDenied);
  }
  SECTION("against the system's roots") {
    options.ca_file.clear();
    CHECK(Ping(options).code() == Code::kDenied);
  }
  SECTION("and TLS is never left off unnoticed") {
    options.tls = false;
    CHECK_THAT(Ping(options).message(), HasSubstring("TLS is off"));
  }
}

TEST_CASE("A replica is never read") {
  Server primary;
  Server replica;
  replica.Call({"REPLICAOF", "127.0.0.1", primary.port()});
  REQUIRE(
      Eventually([&] { return replica.Info("master_link_status") == "up"; }));
  REQUIRE_OK(Open(primary.Options()).Create({100, 0.01, Trust::kReplicas}));
  CHECK_THAT(Keys(0, 1).Ask(Open(replica.Options())).status.message(),
             HasSubstring("is a replica"));
}

}  // namespace
}  // namespace bloomline::redis::test
