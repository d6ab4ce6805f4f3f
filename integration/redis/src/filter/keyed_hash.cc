#include "filter/keyed_hash.h"

#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <sodium/crypto_shorthash_siphash24.h>

#include <algorithm>

#include "bloomline/internal/bits.h"
#include "failure.h"

namespace bloomline::redis::internal {
namespace {

using bloomline::internal::Load;

const unsigned char* BytesOf(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.empty() ? ""
                                                             : text.data());
}

}  // namespace

KeyedHash::KeyedHash(std::string_view secret, std::string_view name) {
  const std::string label = "bloomline:" + std::string(name);
  unsigned char digest[EVP_MAX_MD_SIZE];
  if (HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()),
           BytesOf(label), label.size(), digest, nullptr) == nullptr) {
    throw std::bad_alloc();
  }
  std::copy_n(digest, key_.size(), key_.begin());
  fingerprint_ = Load<uint64_t>(digest + key_.size());
}

uint64_t KeyedHash::operator()(std::string_view key) const {
  unsigned char hash[crypto_shorthash_siphash24_BYTES];
  crypto_shorthash_siphash24(hash, BytesOf(key), key.size(), key_.data());
  return Load<uint64_t>(hash);
}

uint64_t RandomId() {
  unsigned char bytes[sizeof(uint64_t)];
  if (RAND_bytes(bytes, sizeof(bytes)) != 1) {
    throw Failure(Code::kUnavailable, "the system gave no random bytes");
  }
  return Load<uint64_t>(bytes);
}

}  // namespace bloomline::redis::internal
