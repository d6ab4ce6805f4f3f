#include "bloomline/internal/secrets.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace bloomline::redis::internal {

Status ReadSecret(const std::string& path, const char* variable,
                  std::string* secret) {
  constexpr size_t kMaxFileBytes = 64 << 10;
  const auto refuse = [&](const std::string& cause) {
    return Status(Status::Code::kInvalidArgument, path + ": " + cause);
  };
  std::string text;
  if (!path.empty()) {
    std::ifstream file(path, std::ios::binary);
    text.resize(kMaxFileBytes + 1);
    file.read(text.data(), kMaxFileBytes + 1);
    if (file) return refuse("is larger than 64 KiB");
    if (!file.eof()) return refuse(std::generic_category().message(errno));
    text.resize(file.gcount());
    if (text.rfind("\xFF\xFE", 0) == 0 || text.rfind("\xFE\xFF", 0) == 0) {
      return refuse("is UTF-16; save it as UTF-8");
    }
  } else if (const char* value = std::getenv(variable)) {
    text = value;
  }
  if (text.rfind("\xEF\xBB\xBF", 0) == 0) text.erase(0, 3);
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (text.empty() && !path.empty()) return refuse("is empty");
  *secret = std::move(text);
  return {};
}

}  // namespace bloomline::redis::internal
