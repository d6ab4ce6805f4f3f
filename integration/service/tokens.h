#ifndef BLOOMLINE_SERVICE_TOKENS_H_
#define BLOOMLINE_SERVICE_TOKENS_H_

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace bloomline::service {

enum class Role { kAnyone, kUser, kAdmin };

// The bearer tokens that are accepted. Without admin tokens, nobody has that
// role.
class Tokens {
 public:
  // Reads each file, or else its environment variable. Throws the cause.
  Tokens(const std::string& token_file, const std::string& admin_token_file);

  // Throws a Refusal unless the Authorization header grants `needed`.
  void Check(std::string_view header, Role needed) const;

 private:
  // Comparing digests tells a guesser nothing, not even a length.
  using Digest = std::array<unsigned char, 32>;

  static Digest DigestOf(std::string_view token);
  static std::vector<Digest> Read(const std::string& file,
                                  const char* variable);

  std::vector<Digest> users_;
  std::vector<Digest> admins_;
};

}  // namespace bloomline::service

#endif  // BLOOMLINE_SERVICE_TOKENS_H_
