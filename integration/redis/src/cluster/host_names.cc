#include "cluster/host_names.h"

#include <netdb.h>

#include <memory>

namespace bloomline::redis::internal {
namespace {

// In an array of names and their values. Null if the name is not there.
const redisReply* ValueOf(const redisReply& fields, std::string_view name) {
  for (size_t i = 0; i + 1 < LengthOf(fields); i += 2) {
    if (TextOf(ElementOf(fields, i)) == name) return &ElementOf(fields, i + 1);
  }
  return nullptr;
}

void AddHostName(const redisReply& node, HostNames* names) {
  const redisReply* const ip = ValueOf(node, "ip");
  const redisReply* const host = ValueOf(node, "endpoint");
  const redisReply* const tls_port = ValueOf(node, "tls-port");
  if (ip == nullptr || host == nullptr || tls_port == nullptr) return;
  // These are what a node shows that has no name to announce.
  if (TextOf(*host).empty() || TextOf(*host) == "?") return;
  const auto port = static_cast<uint16_t>(IntegerOf(*tls_port));
  (*names)[{std::string(TextOf(*ip)), port}] = {std::string(TextOf(*host)),
                                                port};
}

}  // namespace

HostNames ParseHostNames(const redisReply& shards) {
  HostNames names;
  for (size_t i = 0; i < LengthOf(shards); ++i) {
    const redisReply* const nodes = ValueOf(ElementOf(shards, i), "nodes");
    for (size_t j = 0; nodes != nullptr && j < LengthOf(*nodes); ++j) {
      AddHostName(ElementOf(*nodes, j), &names);
    }
  }
  return names;
}

HostNames ResolveHostNames(const std::vector<Address>& hosts) {
  HostNames names;
  for (const Address& host : hosts) {
    addrinfo* found = nullptr;
    if (getaddrinfo(host.host.c_str(), nullptr, nullptr, &found) != 0) continue;
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(
        found, freeaddrinfo);
    for (; found != nullptr; found = found->ai_next) {
      char ip[NI_MAXHOST];
      if (getnameinfo(found->ai_addr, found->ai_addrlen, ip, sizeof(ip),
                      nullptr, 0, NI_NUMERICHOST) == 0) {
        names.emplace(Address{ip, host.port}, host);
      }
    }
  }
  return names;
}

}  // namespace bloomline::redis::internal
