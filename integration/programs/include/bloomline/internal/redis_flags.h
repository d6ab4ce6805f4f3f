#ifndef BLOOMLINE_INTERNAL_REDIS_FLAGS_H_
#define BLOOMLINE_INTERNAL_REDIS_FLAGS_H_

// How our programs are told to reach Redis. No secret is ever an argument, as
// any user can read those.

#include <CLI/CLI.hpp>

#include "bloomline/redis.h"

namespace bloomline::internal {

// Checks a flag that has a variable as its default. An empty value, as from an
// unset shell variable, would silently select that default.
inline std::string RefuseEmpty(const std::string& value) {
  return value.empty() ? "its value is empty" : "";
}

inline void DeclareRedisFlags(CLI::App* app, redis::ClientOptions* options) {
  const auto text = [&](const char* flag, const char* type, std::string* value,
                        const char* help) {
    return app->add_option(flag, *value, help)->type_name(type)->group("Redis");
  };
  app->add_option("--redis", options->addresses,
                  "A server and its replicas, or some nodes of a cluster")
      ->type_name("HOST:PORT,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(RefuseEmpty)
      ->envname("BLOOMLINE_REDIS")
      ->required()
      ->group("Redis");
  text("--secret-file", "FILE", &options->secret_file,
       "The secret that keys the hash (default: $BLOOMLINE_SECRET)")
      ->check(RefuseEmpty);
  text("--redis-user", "NAME", &options->user, "The ACL user");
  text("--redis-password-file", "FILE", &options->password_file,
       "Its password (default: $BLOOMLINE_REDIS_PASSWORD, unless\n"
       "$BLOOMLINE_REDIS names other servers than --redis)")
      ->check(RefuseEmpty);
  // An unknown flag would be quoted back, with its value.
  app->add_option("--secret,--redis-password", CLI::callback_t(), "")
      ->group("")
      ->check([](const std::string& /*secret*/) {
        return "give it in a file or the environment, not as an argument";
      });
  app->add_flag("--redis-tls", options->tls, "Use TLS, and verify the server")
      ->group("Redis");
  text("--redis-ca-file", "FILE", &options->ca_file,
       "The certificates to trust (default: the system's)");
  text("--redis-server-name", "NAME", &options->server_name,
       "The name in the servers' certificates (default: their hosts)");
  text("--redis-cert-file", "FILE", &options->cert_file,
       "Our certificate, for a server that asks for one");
  text("--redis-key-file", "FILE", &options->key_file, "Its private key");
  app->add_option_function<uint32_t>(
         "--redis-timeout-ms",
         [options](uint32_t ms) {
           options->timeout = std::chrono::milliseconds(ms);
         },
         "Milliseconds to wait for each batch of keys (default: 1000)")
      ->type_name("MS")
      ->group("Redis");
}

}  // namespace bloomline::internal

#endif  // BLOOMLINE_INTERNAL_REDIS_FLAGS_H_
