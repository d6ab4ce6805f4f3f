#include <sys/resource.h>

#include <algorithm>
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
         "Bearer tokens, one a line (default: $BLOOMLINE_TOKENS)")
      ->check(internal::RefuseEmpty);
  option("--admin-token-file", "FILE", &options->admin_token_file,
         "Only these may list, create, rebuild, reset and drop\n"
         "(default: $BLOOMLINE_ADMIN_TOKENS)")
      ->check(CLI::ExistingPath.description(""));
  size("--max-body-bytes", &server->max_body_bytes,
       "Refuse a larger request (default: 4MiB)");
  size("--max-body-memory", &server->max_body_memory,
       "For the bodies of all requests together (default: 128MiB)");
  option("--max-batch-keys", "N", &options->max_batch_keys,
         "Refuse a larger batch (default: 10000)")
      ->check(CLI::Range(1, 10'000'000).description(""));
  option("--max-connections", "N", &server->max_connections,
         "Past this, close those that have waited longest (default: 1000)")
      ->check(CLI::Range(1, 100'000).description(""));
  option("--request-timeout-ms", "MS", &server->request_timeout_ms,
         "For a client to send a request, and again to read the response\n"
         "(default: 30000)")
      ->check(CLI::Range(100, 86'400'000).description(""));
  size("--max-bytes", &options->client.max_bytes,
       "Refuse to make a larger filter (default: 4GiB)");
  internal::DeclareRedisFlags(app, &options->client);
}

// Raises the limit on open files as far as we may, and returns it.
uint64_t RaiseFileLimit() {
  rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised = {limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur
                                                : limit.rlim_cur;
}

// Warns if the limit is too low. Clients then get at most three quarters of the
// files, as without a free one we could neither reach Redis nor accept a health
// check.
void FitToFileLimit(uint64_t files, Options* options) {
  unsigned& connections = options->server.max_connections;
  // For each Redis node, a request can hold a socket and an eventfd.
  const uint64_t needed = uint64_t{connections + Connections::kSpare} *
                          (1 + 2 * options->client.addresses.size());
  if (files >= needed) return;
  std::string warning = "only " + FormatCount(files) +
                        " files may be open, and " + FormatCount(connections) +
                        " connections can need " + FormatCount(needed) +
                        ", so queries may be unknown under load";
  const uint64_t places =
      std::max<uint64_t>(files * 3 / 4, Connections::kSpare + 1);
  if (places < connections + Connections::kSpare) {
    connections = static_cast<unsigned>(places - Connections::kSpare);
    warning += "; serving at most " + FormatCount(connections);
  }
  std::fprintf(stderr,
               "bloomline-serve: warning: %s. Raise the hard limit (ulimit -n, "
               "LimitNOFILE), or lower --max-connections\n",
               warning.c_str());
}

void Serve(Options options) {
  // Before any thread starts, so that only sigwait() takes them.
  sigset_t endings;
  sigemptyset(&endings);
  for (const int number : {SIGINT, SIGTERM}) sigaddset(&endings, number);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  FitToFileLimit(RaiseFileLimit(), &options);

  redis::Client client;
  redis::Status status = redis::Client::Create(options.client, &client);
  if (!status.ok()) throw std::runtime_error(status.message());
  Service service = {Tokens(options.token_file, options.admin_token_file),
                     options.max_batch_keys, Filters(client)};
  Server server(options.server, &service);
  std::fprintf(stderr, "bloomline-serve: listening on %s\n",
               server.url().c_str());
  service.metrics.incidents().NoteRedis(client.Ping());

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
