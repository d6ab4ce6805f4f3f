#ifndef BLOOMLINE_REDIS_FILTER_KEYED_HASH_H_
#define BLOOMLINE_REDIS_FILTER_KEYED_HASH_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace bloomline::redis::internal {

// SipHash-2-4, under a key that the secret and the filter's name give.
class KeyedHash {
 public:
  KeyedHash(std::string_view secret, std::string_view name);

  uint64_t operator()(std::string_view key) const;

  // Tells keys apart without revealing them.
  uint64_t fingerprint() const { return fingerprint_; }

 private:
  std::array<unsigned char, 16> key_;
  uint64_t fingerprint_;
};

uint64_t RandomId();

}  // namespace bloomline::redis::internal

#endif  // BLOOMLINE_REDIS_FILTER_KEYED_HASH_H_
