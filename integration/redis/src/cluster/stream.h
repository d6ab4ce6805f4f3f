#ifndef BLOOMLINE_REDIS_CLUSTER_STREAM_H_
#define BLOOMLINE_REDIS_CLUSTER_STREAM_H_

#include <netdb.h>
#include <poll.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cluster/address.h"
#include "cluster/tls.h"

namespace bloomline::redis::internal {

// A TCP connection, with or without TLS. Only the name lookup blocks, so that
// one silent node holds up no other.
class Stream {
 public:
  Stream(const Address& address, const TlsContext* tls);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  void Queue(std::string_view bytes) { plain_.append(bytes); }

  // Sends as much as the socket takes, and returns what to wait for.
  pollfd Send();

  // Call when poll() reports an event. The bytes last until the next call.
  std::string_view Receive();

 private:
  void ConnectToNext(int last_error);

  std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> candidates_;
  const addrinfo* next_candidate_ = nullptr;
  std::optional<TlsSession> tls_;
  int fd_ = -1;
  bool connected_ = false;
  std::string plain_;
  std::string wire_;  // Ready for the socket, from `sent_` on.
  size_t sent_ = 0;
  std::string received_;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_STREAM_H_
