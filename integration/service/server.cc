#include "server.h"

#include <sys/socket.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "bloomline/internal/secrets.h"
#include "listener.h"

namespace bloomline::service {
namespace {

using Clock = std::chrono::steady_clock;
using Phase = Connections::Phase;

// A body of unknown length first gets room for this much, and then for the
// largest that is allowed.
constexpr uint64_t kShortBody = 16 << 10;

// Many clients read no response until they have sent all of their body. So one
// that is refused is still received, up to this many times the limit.
constexpr uint64_t kMaxDiscardedBodies = 16;

std::string ReadPem(const std::string& path) {
  std::string text;
  const redis::Status status = redis::internal::ReadSecret(path, "", &text);
  if (!status.ok()) throw std::runtime_error(status.message());
  return text + "\n";
}

size_t LeaveEscaped(void* /*context*/, MHD_Connection* /*connection*/,
                    char* text) {
  return std::strlen(text);
}

const char* HeaderOf(MHD_Connection* connection, const char* name) {
  const char* const value =
      MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
  return value != nullptr ? value : "";
}

int SocketOf(MHD_Connection* connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)
      ->connect_fd;
}

Response Overloaded(const char* cause) {
  Response response = Refusal(503, "overloaded", cause).ToResponse();
  response.headers = {{"Retry-After", "1"}};
  response.note = cause;
  return response;
}

}  // namespace

struct Server::Exchange {
  explicit Exchange(BodyMemory* memory) : share(memory) {}

  // Keeps an earlier refusal.
  void Refuse(Response refusal) {
    if (!std::exchange(dispatch.handle, nullptr)) return;
    dispatch.refusal = std::move(refusal);
    std::string().swap(body);
    share.Release();
  }

  Clock::time_point start = Clock::now();
  Dispatch dispatch;
  BodyMemory::Share share;
  std::string body;
  uint64_t length = 0;  // As announced, or else 0.
  uint64_t received = 0;
};

Server::Server(const ServerOptions& options, Service* service)
    : service_(service),
      max_body_bytes_(options.max_body_bytes),
      timeout_(options.request_timeout_ms),
      body_memory_(options.max_body_memory, options.max_body_bytes,
                   service->max_batch_keys),
      connections_(options.max_connections, timeout_,
                   &service->metrics.incidents()) {
  const bool tls = !options.cert_file.empty();
  if (tls) {
    certificate_ = ReadPem(options.cert_file);
    private_key_ = ReadPem(options.key_file);
  }
  const Listener listener = Listen(
      options.host, options.port,
      tls || options.allow_plain_http ? Reach::kAny : Reach::kLoopbackOnly);
  url_ = (tls ? "https://" : "http://") + listener.address;

  // The daemon still counts a displaced connection until its thread has ended,
  // so its own limit must be well above ours.
  const unsigned daemon_limit = 2 * options.max_connections + 1000;

  // Without TLS the list ends before that part.
  daemon_ = MHD_start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
          MHD_USE_ITC | (tls ? MHD_USE_TLS : 0),
      0, nullptr, nullptr, OnRequest, this,                 //
      MHD_OPTION_LISTEN_SOCKET, listener.socket,            //
      MHD_OPTION_CONNECTION_LIMIT, daemon_limit,            //
      MHD_OPTION_NOTIFY_CONNECTION, OnConnection, this,     //
      MHD_OPTION_NOTIFY_COMPLETED, OnEnd, this,             //
      MHD_OPTION_UNESCAPE_CALLBACK, LeaveEscaped, nullptr,  //
      tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, certificate_.c_str(),
      MHD_OPTION_HTTPS_MEM_KEY, private_key_.c_str(),  //
      MHD_OPTION_HTTPS_PRIORITIES, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1",
      MHD_OPTION_END);
  if (daemon_ == nullptr) {
    throw std::runtime_error(
        tls ? options.cert_file + " and " + options.key_file +
                  " are not a certificate and its key, in PEM form"
            : "cannot start the HTTP server");
  }
}

void Server::Drain(std::chrono::seconds limit) {
  draining_ = true;
  // Closing the socket must wait until the daemon has stopped.
  shutdown(MHD_quiesce_daemon(daemon_), SHUT_RDWR);
  for (const auto end = Clock::now() + limit;
       in_flight_ > 0 && Clock::now() < end;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void Server::OnConnection(void* server, MHD_Connection* connection,
                          void** /*context*/,
                          MHD_ConnectionNotificationCode what) try {
  Connections& connections = static_cast<Server*>(server)->connections_;
  if (what == MHD_CONNECTION_NOTIFY_STARTED) {
    connections.Add(SocketOf(connection));
  } else {
    connections.Remove(SocketOf(connection));
  }
} catch (const std::exception&) {
  shutdown(SocketOf(connection), SHUT_RDWR);  // Out of memory.
}

// Called for the headers, for each piece of the body, and once more at its end.
MHD_Result Server::OnRequest(void* server, MHD_Connection* connection,
                             const char* path, const char* method,
                             const char* /*version*/, const char* piece,
                             size_t* piece_size, void** exchange) try {
  auto* const self = static_cast<Server*>(server);
  auto* current = static_cast<Exchange*>(*exchange);
  if (current == nullptr) {
    *exchange = current = new Exchange(&self->body_memory_);
    ++self->in_flight_;
    return self->Begin(connection, method, path, current);
  }
  if (*piece_size == 0) return self->Finish(connection, *current);
  self->Receive({piece, std::exchange(*piece_size, 0)}, current);
  return current->received / kMaxDiscardedBodies <= self->max_body_bytes_
             ? MHD_YES
             : MHD_NO;
} catch (const std::exception&) {
  return MHD_NO;  // Out of memory: the connection is closed.
}

void Server::OnEnd(void* server, MHD_Connection* connection, void** exchange,
                   MHD_RequestTerminationCode /*why*/) {
  if (*exchange == nullptr) return;
  delete static_cast<Exchange*>(std::exchange(*exchange, nullptr));
  auto* const self = static_cast<Server*>(server);
  self->connections_.Enter(SocketOf(connection), Phase::kIdle);
  --self->in_flight_;
}

MHD_Result Server::Begin(MHD_Connection* connection, const char* method,
                         const char* path, Exchange* exchange) {
  connections_.Enter(SocketOf(connection), Phase::kReceiving);
  const bool has_query =
      MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, nullptr,
                                nullptr) > 0;
  exchange->dispatch = Route(
      service_, {method, path, has_query, HeaderOf(connection, "Authorization"),
                 SocketOf(connection)});
  exchange->length =
      std::strtoull(HeaderOf(connection, "Content-Length"), nullptr, 10);
  if (exchange->length > max_body_bytes_) exchange->Refuse(TooLarge());
  if (exchange->dispatch.handle && !exchange->dispatch.is_monitoring &&
      !connections_.Admit(SocketOf(connection))) {
    exchange->Refuse(Overloaded("all of --max-connections are busy"));
  }
  const bool skips_body =
      *HeaderOf(connection, "Expect") != '\0' ||
      exchange->length / kMaxDiscardedBodies > max_body_bytes_;
  return !exchange->dispatch.handle && skips_body
             ? Finish(connection, *exchange)
             : MHD_YES;
}

void Server::Receive(std::string_view piece, Exchange* exchange) const {
  const uint64_t received = exchange->received += piece.size();
  if (!exchange->dispatch.handle) return;
  if (received > max_body_bytes_) return exchange->Refuse(TooLarge());
  if (exchange->dispatch.is_monitoring) return;
  if (received > exchange->share.body_bytes()) {
    // Room is taken for the whole body at once. Otherwise many bodies could
    // each hold a part, and wait for each other.
    const uint64_t room = received <= exchange->length ? exchange->length
                          : received <= kShortBody
                              ? std::min(kShortBody, max_body_bytes_)
                              : max_body_bytes_;
    if (!exchange->share.Grow(room, timeout_ / 4)) {
      return exchange->Refuse(
          Overloaded("other requests hold all of --max-body-memory"));
    }
    exchange->body.reserve(exchange->length);
  }
  exchange->body.append(piece);
}

MHD_Result Server::Finish(MHD_Connection* connection,
                          const Exchange& exchange) {
  if (!exchange.dispatch.handle) {
    return Respond(connection, exchange, exchange.dispatch.refusal);
  }
  connections_.Enter(SocketOf(connection), Phase::kWorking);
  try {
    return Respond(connection, exchange,
                   exchange.dispatch.handle(exchange.body));
  } catch (const Refusal& refusal) {
    return Respond(connection, exchange, refusal.ToResponse());
  }
}

MHD_Result Server::Respond(MHD_Connection* connection, const Exchange& exchange,
                           const Response& response) {
  connections_.Enter(SocketOf(connection), Phase::kSending);
  if (response.error_code != nullptr) {
    service_->metrics.incidents().Refused(SocketOf(connection),
                                          exchange.dispatch.route, response);
  }
  service_->metrics.Observe(
      exchange.dispatch.route, response.status,
      std::chrono::duration<double>(Clock::now() - exchange.start).count());
  MHD_Response* const reply = MHD_create_response_from_buffer(
      response.body.size(), const_cast<char*>(response.body.data()),
      MHD_RESPMEM_MUST_COPY);
  if (reply == nullptr) return MHD_NO;
  if (!response.body.empty()) {
    MHD_add_response_header(reply, "Content-Type", response.content_type);
  }
  for (const auto& [name, value] : response.headers) {
    MHD_add_response_header(reply, name, value.c_str());
  }
  if (draining_) MHD_add_response_header(reply, "Connection", "close");
  const MHD_Result result =
      MHD_queue_response(connection, response.status, reply);
  MHD_destroy_response(reply);
  return result;
}

Response Server::TooLarge() const {
  return Refusal(413, "limit_exceeded",
                 "the body is larger than the limit of " +
                     std::to_string(max_body_bytes_) + " bytes")
      .ToResponse();
}

}  // namespace bloomline::service
