#ifndef BLOOMLINE_SERVICE_SERVER_H_
#define BLOOMLINE_SERVICE_SERVER_H_

#include <microhttpd.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "body_memory.h"
#include "connections.h"
#include "routes.h"

namespace bloomline::service {

struct ServerOptions {
  std::string host = "127.0.0.1";
  uint16_t port = 8080;
  std::string cert_file;
  std::string key_file;
  bool allow_plain_http = false;
  uint64_t max_body_bytes = 4 << 20;
  uint64_t max_body_memory = 0;  // 0 is the default of BodyMemory.
  unsigned max_connections = 1000;
  uint32_t request_timeout_ms = 30'000;
};

// Serves the routes with libmicrohttpd. Each connection has a thread, as a
// request waits for Redis.
class Server {
 public:
  // Listens, or throws the cause.
  Server(const ServerOptions& options, Service* service);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { MHD_stop_daemon(daemon_); }

  const std::string& url() const { return url_; }

  // Stops listening, and waits for the requests that have begun.
  void Drain(std::chrono::seconds limit);

 private:
  struct Exchange;

  static void OnConnection(void* server, MHD_Connection* connection,
                           void** context, MHD_ConnectionNotificationCode what);
  static MHD_Result OnRequest(void* server, MHD_Connection* connection,
                              const char* path, const char* method,
                              const char* version, const char* piece,
                              size_t* piece_size, void** exchange);
  static void OnEnd(void* server, MHD_Connection* connection, void** exchange,
                    MHD_RequestTerminationCode why);

  MHD_Result Begin(MHD_Connection* connection, const char* method,
                   const char* path, Exchange* exchange);
  void Receive(std::string_view piece, Exchange* exchange) const;
  MHD_Result Finish(MHD_Connection* connection, const Exchange& exchange);
  MHD_Result Respond(MHD_Connection* connection, const Exchange& exchange,
                     const Response& response);

  Response TooLarge() const;

  Service* const service_;
  const uint64_t max_body_bytes_;
  const std::chrono::milliseconds timeout_;
  BodyMemory body_memory_;
  Connections connections_;
  std::string certificate_;
  std::string private_key_;
  std::string url_;
  MHD_Daemon* daemon_ = nullptr;
  std::atomic<int> in_flight_ = 0;
  std::atomic<bool> draining_ = false;
};

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_SERVER_H_
