#ifndef BLOOMLINE_REDIS_CLUSTER_ADDRESS_H_
#define BLOOMLINE_REDIS_CLUSTER_ADDRESS_H_

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace bloomline::redis::internal {

struct Address {
  // From "host:port" or "[host]:port". Redis itself writes an IPv6 host without
  // brackets, and no host to mean the one that it was reached on.
  static std::optional<Address> Parse(std::string_view text) {
    const size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) return std::nullopt;
    std::string_view host = text.substr(0, colon);
    if (host.size() >= 2 && host.front() == '[' && host.back() == ']') {
      host = host.substr(1, host.size() - 2);
    }
    uint16_t port = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data() + colon + 1, end, port).ptr != end ||
        port == 0 || host.find_first_of("@/ ,") != std::string_view::npos) {
      return std::nullopt;
    }
    return Address{std::string(host), port};
  }

  std::string ToString() const { return host + ":" + std::to_string(port); }

  bool operator==(const Address& other) const {
    return port == other.port && host == other.host;
  }
  bool operator<(const Address& other) const {
    return std::tie(port, host) < std::tie(other.port, other.host);
  }

  std::string host;
  uint16_t port = 0;
};

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_CLUSTER_ADDRESS_H_
