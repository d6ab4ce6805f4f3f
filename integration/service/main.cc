#include <sys/resource.h>

#include <csignal>
#include <cstdio>

#include "bloomline/internal/redis_flags.h"
#include "bloomline/internal/units.h"
#include "bloomline/version.h"
#include "server.h"

namespace bloomline::service {
namespace {

struct Options {
  ServerOptions server;
  redis::ClientOptions client;
  std::string token_file;
  std::string admin_token_file;
  size_t max_batch_keys = 10'000;
};

void Declare(CLI::App* app, Options* options) {
  const auto option = [&](const char* flag, const char* type, auto* value,
                          const char* help) {
    return app->add_option(flag, *value, help)->type_name(type);
  };
  const auto size = [&](const char* flag, uint64_t* value, const char* help) {
    app->add_option(flag, CLI::callback_t(), help)
        ->type_name("SIZE")
        ->check([value](const std::string& text) -> std::string {
          const std::optional<uint64_t> bytes = ParseBytes(text);
          *value = bytes.value_or(0);
          return bytes ? "" : "'" + text + "' is not a size such as 4MiB";
        });
  };
  ServerOptions* const server = &options->server;
  app->set_version_flag("--version",
                        std::string("bloomline-serve ") + Version());
  option("--host", "HOST", &server->host,
         "Where to listen (default: 127.0.0.1)");
  option("--port", "PORT", &server->port, "0 takes a free one (default: 8080)");
  CLI::Option* const cert =
      option("--tls-cert-file", "FILE", &server->cert_file,
             "Serve HTTPS with this chain");
  cert->needs(
      option("--tls-key-file", "FILE", &server->key_file, "Its private key")
          ->needs(cert));
  app->add_flag(
      "--allow-plain-http", server->allow_plain_http,
      "Listen beyond loopback without TLS, behind a proxy that has it");
  option("--token-file", "FILE", &options->token_file,
         "Bearer tokens, one a line (default: $BLOOMLINE_TOKENS)");
  option("--admin-token-file", "FILE", &options->admin_token_file,
         "If there are any, only these may create, rebuild, reset and drop\n"
         "(default: $BLOOMLINE_ADMIN_TOKENS)")
      ->check(CLI::ExistingPath.description(""));
  size("--max-body-bytes", &server->max_body_bytes,
       "Refuse a larger request (default: 4MiB)");
  option("--max-batch-keys", "N", &options->max_batch_keys,
         "Refuse a larger batch (default: 10000)")
      ->check(CLI::Range(1, 10'000'000).description(""));
  option("--max-connections", "N", &server->max_connections,
         "Close any further ones (default: 1000)")
      ->check(CLI::Range(1, 100'000).description(""));
  size("--max-bytes", &options->client.max_bytes,
       "Refuse to make a larger filter (default: 4GiB)");
  internal::DeclareRedisFlags(app, &options->client);
}

// Each connection can have one of its own to each Redis node.
void RaiseFileLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void Serve(const Options& options) {
  // Before any thread starts, so that only sigwait() takes them.
  sigset_t endings;
  sigemptyset(&endings);
  for (const int number : {SIGINT, SIGTERM}) sigaddset(&endings, number);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  RaiseFileLimit();

  redis::Client client;
  redis::Status status = redis::Client::Create(options.client, &client);
  if (!status.ok()) throw std::runtime_error(status.message());
  Service service = {Tokens(options.token_file, options.admin_token_file),
                     options.max_batch_keys, Filters(client)};
  Server server(options.server, &service);
  std::fprintf(stderr, "bloomline-serve: listening on %s\n",
               server.url().c_str());
  if (status = client.Ping(); !status.ok()) {
    std::fprintf(stderr, "bloomline-serve: not ready: %s\n",
                 status.message().c_str());
  }

  int received = 0;
  sigwait(&endings, &received);
  server.Drain(std::chrono::seconds(20));
}

}  // namespace
}  // namespace bloomline::service

int main(int argc, char** argv) try {
  bloomline::service::Options options;
  CLI::App app(
      "Serves filters that are shared over Redis through HTTP. It keeps no "
      "state,\nso any number of copies can run.",
      "bloomline-serve");
  bloomline::service::Declare(&app, &options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  bloomline::service::Serve(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "bloomline-serve: %s\n", error.what());
  return 2;
}
