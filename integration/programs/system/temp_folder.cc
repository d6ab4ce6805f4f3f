#include "bloomline/internal/temp_folder.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "bloomline/internal/terminal.h"

namespace bloomline::internal {

TempFolder::TempFolder(std::string parent, const std::string& name) {
  if (parent.empty()) {
    const char* const chosen = std::getenv("TMPDIR");
    parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  }
  std::string path = parent + "/" + name + "-XXXXXX";
  const std::lock_guard lock(mutex_);
  if (mkdtemp(path.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a folder in " + parent);
  }
  path_ = path;
}

void TempFolder::Delete() {
  const std::lock_guard lock(mutex_);
  if (path_.empty()) return;
  // After a signal, other threads may still be making files in it.
  std::error_code error;
  for (int attempt = 0; attempt < 100; ++attempt) {
    std::filesystem::remove_all(path_, error);
    if (!error) return;
  }
  Say("warning", "cannot delete " + path_ + ": " + error.message());
}

}  // namespace bloomline::internal
