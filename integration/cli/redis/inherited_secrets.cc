#include "redis/inherited_secrets.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace bloomline::cli {
namespace {

// The tokens are the service's, which may share the command's environment.
constexpr std::array<std::string_view, 4> kSecretVariables = {
    "BLOOMLINE_SECRET", "BLOOMLINE_REDIS_PASSWORD", "BLOOMLINE_TOKENS",
    "BLOOMLINE_ADMIN_TOKENS"};

// A terminal does not keep what was typed, and the child may need it.
bool Holds(int fd, const std::string& path) {
  struct stat held;
  struct stat named;
  return fstat(fd, &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino &&
         !S_ISCHR(held.st_mode);
}

}  // namespace

std::vector<char*> EnvironmentWithoutSecrets() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::count(kSecretVariables.begin(), kSecretVariables.end(),
                   text.substr(0, text.find('='))) == 0) {
      kept.push_back(*entry);
    }
  }
  kept.push_back(nullptr);
  return kept;
}

std::vector<int> DescriptorsOfSecrets(const redis::ClientOptions& client) {
  std::vector<int> found;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator("/dev/fd", ignored)) {
    const int fd = std::stoi(entry.path().filename());
    if (Holds(fd, client.secret_file) || Holds(fd, client.password_file) ||
        Holds(fd, client.key_file)) {
      found.push_back(fd);
    }
  }
  return found;
}

}  // namespace bloomline::cli
