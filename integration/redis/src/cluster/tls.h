#ifndef BLOOMLINE_REDIS_CLUSTER_TLS_H_
#define BLOOMLINE_REDIS_CLUSTER_TLS_H_

#include <openssl/ssl.h>

#include <memory>
#include <string>
#include <string_view>

#include "bloomline/redis.h"

namespace bloomline::redis::internal {

class TlsContext {
 public:
  explicit TlsContext(const ClientOptions& options);

 private:
  friend class TlsSession;

  std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context_;
  std::string server_name_;
};

// Works on buffers, as OpenSSL's own socket calls would raise SIGPIPE.
class TlsSession {
 public:
  TlsSession(const TlsContext& context, const std::string& host);

  // Moves `plain` to `wire`, or only the handshake's bytes until that is done.
  void Encrypt(std::string* plain, std::string* wire);

  void Decrypt(std::string_view wire, std::string* plain);

 private:
  void Check(int result) const;

  std::unique_ptr<SSL, decltype(&SSL_free)> ssl_;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_TLS_H_
