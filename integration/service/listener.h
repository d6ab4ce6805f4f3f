#ifndef BLOOMLINE_SERVICE_LISTENER_H_
#define BLOOMLINE_SERVICE_LISTENER_H_

#include <cstdint>
#include <string>

namespace bloomline::service {

struct Listener {
  int socket;
  std::string address;  // As a URL has it, with the port that we got.
};

enum class Reach { kLoopbackOnly, kAny };

// Throws the cause.
Listener Listen(const std::string& host, uint16_t port, Reach reach);

// The address at the other end of a connection.
std::string PeerOf(int socket);

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_LISTENER_H_
