#include "listener.h"

#include <netdb.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace bloomline::service {
namespace {

std::string AddressText(const sockaddr* address, socklen_t size) {
  char host[NI_MAXHOST] = "";
  char port[NI_MAXSERV] = "";
  getnameinfo(address, size, host, sizeof(host), port, sizeof(port),
              NI_NUMERICHOST | NI_NUMERICSERV);
  const std::string name = host;
  return (address->sa_family == AF_INET6 ? "[" + name + "]" : name) + ":" +
         port;
}

}  // namespace

Listener Listen(const std::string& host, uint16_t port, Reach reach) {
  addrinfo hints = {};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(),
                                    &hints, &found)) {
    throw std::runtime_error("--host " + host + ": " + gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found,
                                                                 freeaddrinfo);
  const std::string asked = AddressText(found->ai_addr, found->ai_addrlen);
  if (reach == Reach::kLoopbackOnly && asked.rfind("127.", 0) != 0 &&
      asked.rfind("[::1]", 0) != 0) {
    throw std::runtime_error(
        "on " + asked +
        ", keys and tokens would cross the network in the clear: give "
        "--tls-cert-file and --tls-key-file, or --allow-plain-http behind a "
        "TLS proxy");
  }
  const int fd = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0);
  const int on = 1;
  socklen_t size = found->ai_addrlen;
  if (fd < 0 ||
      setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
      bind(fd, found->ai_addr, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
      getsockname(fd, found->ai_addr, &size) != 0) {
    throw std::runtime_error("cannot listen on " + asked + ": " +
                             std::strerror(errno));
  }
  return {fd, AddressText(found->ai_addr, size)};
}

std::string PeerOf(int socket) {
  sockaddr_storage storage = {};
  auto* const address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof(storage);
  return getpeername(socket, address, &size) == 0 ? AddressText(address, size)
                                                  : "a client that has left";
}

}  // namespace bloomline::service
