#include "tokens.h"

#include <sodium/crypto_hash_sha256.h>
#include <strings.h>

#include <algorithm>
#include <sstream>

#include "bloomline/internal/secrets.h"
#include "http.h"

namespace bloomline::service {

Tokens::Tokens(const std::string& token_file,
               const std::string& admin_token_file)
    : users_(Read(token_file, "BLOOMLINE_TOKENS")),
      admins_(Read(admin_token_file, "BLOOMLINE_ADMIN_TOKENS")) {
  if (users_.empty() && admins_.empty()) {
    throw std::runtime_error(
        "there is no bearer token: give --token-file, or set BLOOMLINE_TOKENS");
  }
}

void Tokens::Check(std::string_view header, Role needed) const {
  if (needed == Role::kAnyone) return;
  constexpr std::string_view kScheme = "Bearer ";
  if (header.size() <= kScheme.size() ||
      strncasecmp(header.data(), kScheme.data(), kScheme.size()) != 0) {
    throw Refusal(401, "unauthorized",
                  "send a token, as \"Authorization: Bearer TOKEN\"");
  }
  const Digest digest = DigestOf(header.substr(kScheme.size()));
  if (std::count(admins_.begin(), admins_.end(), digest) > 0) return;
  if (std::count(users_.begin(), users_.end(), digest) == 0) {
    throw Refusal(401, "unauthorized", "the token is not accepted");
  }
  if (needed == Role::kAdmin) {
    throw Refusal(403, "forbidden",
                  "this route needs an admin token: one that the service was "
                  "given in --admin-token-file or BLOOMLINE_ADMIN_TOKENS");
  }
}

Tokens::Digest Tokens::DigestOf(std::string_view token) {
  Digest digest;
  crypto_hash_sha256(digest.data(),
                     reinterpret_cast<const unsigned char*>(token.data()),
                     token.size());
  return digest;
}

std::vector<Tokens::Digest> Tokens::Read(const std::string& file,
                                         const char* variable) {
  std::string text;
  const redis::Status status =
      redis::internal::ReadSecret(file, variable, &text);
  if (!status.ok()) throw std::runtime_error(status.message());
  std::vector<Digest> digests;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string token, more;
    if (!(words >> token)) continue;
    // A remark must not become a token.
    if (token.size() < 16 || token[0] == '#' || words >> more) {
      throw std::runtime_error((file.empty() ? variable : file) +
                               ": each line must be one token of at least 16 "
                               "characters, with no comment");
    }
    digests.push_back(DigestOf(token));
  }
  return digests;
}

}  // namespace bloomline::service
